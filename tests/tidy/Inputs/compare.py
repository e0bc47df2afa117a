"""compare.py PLUGIN INCLUDE FOLDER...: compare the plugin with the command line.

Each .cu file in the folders is checked on its own by both, and the exported
YAML, which holds the findings, notes and fixes, has to agree.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

CHECKS = "--checks=-*,cuda-*"


def place(message):
    return Path(message["FilePath"]).name, message["FileOffset"], message["Message"]


def findings(exported):
    if not exported.exists():
        return []
    return sorted(
        (
            place(entry["DiagnosticMessage"]),
            entry["DiagnosticName"],
            [place(note) for note in entry.get("Notes", [])],
            [
                (edit["Offset"], edit["Length"], edit["ReplacementText"])
                for edit in entry["DiagnosticMessage"]["Replacements"]
            ],
        )
        for entry in yaml.load(exported.read_text(), yaml.BaseLoader)["Diagnostics"]
        if entry["DiagnosticName"].startswith("cuda-")
    )


def check_both_ways(plugin, include, source):
    with tempfile.TemporaryDirectory() as scratch:
        tool = ["cuda-memlint", "--context-files=0", f"--extra-arg=-I{include}"]
        for command in (
            [*tool, "--export-compile-commands=.", source, "--"],
            [*tool, CHECKS, "--export-fixes=cli.yaml", source, "--"],
            ["clang-tidy", "-load", plugin, CHECKS, "-p=.", "--export-fixes=tidy.yaml", source],
        ):
            subprocess.run(command, cwd=scratch, capture_output=True)
        return findings(Path(scratch, "cli.yaml")), findings(Path(scratch, "tidy.yaml"))


def main():
    plugin, include, *folders = sys.argv[1:]
    sources = sorted(source for folder in folders for source in Path(folder).glob("*.cu"))
    compared = differences = 0
    for source in sources:
        from_cli, from_plugin = check_both_ways(plugin, include, source)
        compared += len(from_cli)
        for side, own, other in (("cli", from_cli, from_plugin), ("plugin", from_plugin, from_cli)):
            for finding in own:
                if finding not in other:
                    differences += 1
                    print(f"{source}: only from the {side}: {finding}")
    print(f"{len(sources)} files, {compared} findings, {differences} differences")
    return 0 if compared and not differences else 1


if __name__ == "__main__":
    sys.exit(main())
