"""pages.py <docs folder>: tests the checks' pages against the tool, in the current folder."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

PRELUDE = """\
#include <cstdio>
#include <cstdlib>
#include <cstring>
#define CUDA_CHECK(call) do { if ((call) != cudaSuccess) exit(1); } while (0)
"""


def run(*arguments: str) -> str:
    """The output of the tool with every check on."""
    done = subprocess.run(
        ["cuda-memlint", "--checks=cuda-*", *arguments], capture_output=True, text=True
    )
    if done.returncode not in (0, 1):
        sys.exit(f"cuda-memlint {' '.join(arguments)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def reported(file: Path) -> set[str]:
    findings = json.loads(run("--format=json", "--context-files=0", str(file)))["findings"]
    return {finding["check"] for finding in findings}


def page_problems(check: str, page: str) -> Iterator[str]:
    if not page.startswith(f"# {check}\n"):
        yield "the title is not the check's name"
    if page.partition("\n## Example")[0] not in run(f"--explain={check}"):
        yield "--explain does not print the page"
    examples = re.findall(r"^```cuda\n(.*?)^```$", page, re.DOTALL | re.MULTILINE)
    if len(examples) != 2:
        yield "expected an example and a mended example"
        return
    bad, mended = Path(f"{check}.cu"), Path(f"{check}-mended.cu")
    bad.write_text(PRELUDE + examples[0])
    mended.write_text(PRELUDE + examples[1])
    if (found := reported(bad)) != {check}:
        yield f"the example is reported by {sorted(found)}"
    if found := reported(mended):
        yield f"the mended example is reported by {sorted(found)}"

    promises_fix = re.search(r"^## Fix\n\n(?!None)", page, re.MULTILINE)
    run("--fix" if promises_fix else "--fix-notes", "--context-files=0", str(bad))
    is_edited = promises_fix or "\n## Suggestion\n" in page
    if bad.read_text() != PRELUDE + examples[1 if is_edited else 0]:
        yield f"fixing the example gives:\n{bad.read_text()}"


def problems(docs: Path) -> Iterator[str]:
    checks = set(re.findall(r"^\s*(cuda-[a-z-]+)", run("--list-checks"), re.MULTILINE))
    pages = {page.stem: page.read_text() for page in (docs / "checks").glob("*.md")}
    if not checks:
        yield "--list-checks names no check"
    for check in sorted(checks ^ pages.keys()):
        yield f"{check}: has no page" if check in checks else f"{check}: is no check"
    for option in re.findall(r"^  (cuda-[a-z-]+\.\w+):", run("--dump-config"), re.MULTILINE):
        if not any(f"`{option}`" in page.read_text() for page in docs.rglob("*.md")):
            yield f"{option}: is on no page"
    for check in sorted(checks & pages.keys()):
        for problem in page_problems(check, pages[check]):
            yield f"{check}: {problem}"


if __name__ == "__main__":
    sys.exit("\n".join(problems(Path(sys.argv[1]))) or 0)
