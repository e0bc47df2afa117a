#!/usr/bin/env python3
"""Has cuda-memlint write the mended twins, or checks the committed ones."""

import argparse
import difflib
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from programs import ROOT, Program, read_program


class MendError(Exception):
    """The tool did not do what a program pins."""


def lint(tool: str, source: Path, status: int, *options: str) -> str:
    """Runs the tool on this file alone, and insists on its exit status."""
    command = [tool, "--config={}", "--context-files=0", *options, str(source)]
    command += ["--", f"-I{ROOT / 'include'}"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != status:
        raise MendError(
            f"{' '.join(command)} exits {done.returncode}, not {status}\n{done.stdout}{done.stderr}"
        )
    return done.stdout


def mend(tool: str, program: Program, scratch: Path) -> str | None:
    """Returns the twin's text, or None for a program whose check has no fix."""
    copy = Path(shutil.copy(program.source, scratch))
    checks = ",".join(program.checks)
    pinned = f"--checks=-*,{checks}"
    findings = lint(tool, copy, 1, pinned, program.fix_mode or "--fix-notes")
    if silent := set(program.checks) - set(re.findall(r"\[([a-z-]+)\]$", findings, re.MULTILINE)):
        raise MendError(f"no finding of {', '.join(sorted(silent))}")
    mended = copy.read_text()
    if not program.fix_mode:
        if mended != program.source.read_text():
            raise MendError("the tool has a fix, but LINT names no fix mode")
        return None

    # With the default checks too: a fix must not trade one bug for another.
    lint(tool, copy, 0, f"--checks={checks}", program.fix_mode)
    if copy.read_text() != mended:
        raise MendError("a second fix changes the file")
    return mended


def compare(twin: Path, mended: str | None) -> None:
    """Raises MendError unless the committed twin is what the tool wrote."""
    committed = twin.read_text() if twin.exists() else None
    if committed != mended:
        old, new = ((text or "").splitlines(keepends=True) for text in (committed, mended))
        patch = "".join(difflib.unified_diff(old, new, "committed", "cuda-memlint"))
        raise MendError(f"the committed twin is not what the tool writes\n{patch}")


def main() -> int:
    """Handles every program, and fails if any did."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="compare, and write nothing")
    parser.add_argument("--tool", default="cuda-memlint", help="default: the one on PATH")
    parser.add_argument("sources", nargs="*", type=Path, help="default: all of buggy/")
    options = parser.parse_args()

    status = 0
    for source in options.sources or sorted(ROOT.glob("buggy/*.cu")):
        twin = source.resolve().parent.parent / "mended" / source.name
        try:
            with tempfile.TemporaryDirectory() as scratch:
                mended = mend(options.tool, read_program(source), Path(scratch))
            if options.check:
                compare(twin, mended)
            elif mended is not None:
                twin.write_text(mended)
            print(f"{source.stem}: {'reported' if mended is None else 'mended'}")
        except (MendError, OSError, ValueError) as error:
            print(f"{source.stem}: error: {error}")
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
