"""scikit-build-core, with a platform tag that says which glibc the wheel needs.

Its own tag is plain `linux`, which pip installs even where the program cannot start.
"""

from __future__ import annotations

import io
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import Any

from elftools.elf.elffile import ELFFile
from scikit_build_core import build
from scikit_build_core.build import *  # noqa: F403

# The plugin uses the system's C++ library, which no older tag promises to be new enough.
OLDEST_GLIBC = (2, 35)
# What a manylinux system is sure to have.
SYSTEM_LIBRARIES = ("ld-linux", "libc.", "libm.", "libgcc_s.", "libstdc++.", "libz.")


def requirements(wheel: Path) -> tuple[set[str], set[str]]:
    """Return the libraries and the symbol versions that the wheel's binaries need."""
    libraries: set[str] = set()
    versions: set[str] = set()
    with zipfile.ZipFile(wheel) as archive:
        for content in map(archive.read, archive.namelist()):
            if not content.startswith(b"\x7fELF"):
                continue
            binary: Any = ELFFile(io.BytesIO(content))
            for section in binary.iter_sections("SHT_DYNAMIC"):
                libraries.update(tag.needed for tag in section.iter_tags("DT_NEEDED"))
            for section in binary.iter_sections("SHT_GNU_verneed"):
                for _, needed in section.iter_versions():
                    versions.update(version.name for version in needed)
    return libraries, versions


def manylinux_tag(wheel: Path) -> str | None:
    libraries, versions = requirements(wheel)
    glibcs = [(2, int(name.split(".")[1])) for name in versions if name.startswith("GLIBC_2.")]
    if not glibcs or not all(name.startswith(SYSTEM_LIBRARIES) for name in libraries):
        return None
    major, minor = max(OLDEST_GLIBC, *glibcs)
    return f"manylinux_{major}_{minor}_{wheel.stem.rpartition('linux_')[2]}"


def build_wheel(  # type: ignore[no-redef]
    wheel_directory: str,
    config_settings: dict[str, list[str] | str] | None = None,
    metadata_directory: str | None = None,
) -> str:
    name = build.build_wheel(wheel_directory, config_settings, metadata_directory)
    wheel = Path(wheel_directory, name)
    tag = manylinux_tag(wheel) if "-linux_" in name else None
    if tag is None:
        return name
    command = [sys.executable, "-m", "wheel", "tags", "--remove", "--platform-tag", tag, str(wheel)]
    return subprocess.check_output(command, text=True).strip()
