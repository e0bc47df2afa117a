"""compare.py PLUGIN SCRATCH FOLDER: compare the plugin with the command line.

Each .cu file is checked on its own by both, and the exported YAML, which holds
the findings, notes and fixes, has to agree.
"""

import shutil
import subprocess
import sys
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


def check_both_ways(plugin, folder, name):
    for command in (
        ["cuda-memlint", "--export-compile-commands=.", name, "--"],
        ["cuda-memlint", CHECKS, "--export-fixes=cli.yaml", name, "--"],
        ["clang-tidy", "-load", plugin, CHECKS, "-p", ".", "--export-fixes=tidy.yaml", name],
    ):
        subprocess.run(command, cwd=folder, capture_output=True)
    return findings(folder / "cli.yaml"), findings(folder / "tidy.yaml")


def main():
    plugin, scratch, tests = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
    files = compared = differences = 0
    for source in sorted(tests.rglob("*.cu")):
        folder = scratch / str(files)
        folder.mkdir()
        shutil.copy(source, folder)
        if (source.parent / "Inputs").is_dir():
            shutil.copytree(source.parent / "Inputs", folder / "Inputs")
        subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
        from_cli, from_plugin = check_both_ways(plugin, folder, source.name)
        files += 1
        compared += len(from_cli)
        for side, own, other in (("cli", from_cli, from_plugin), ("plugin", from_plugin, from_cli)):
            for finding in own:
                if finding not in other:
                    differences += 1
                    print(f"{source}: only from the {side}: {finding}")
    print(f"{files} files, {compared} findings, {differences} differences")
    return 0 if compared and not differences else 1


if __name__ == "__main__":
    sys.exit(main())
