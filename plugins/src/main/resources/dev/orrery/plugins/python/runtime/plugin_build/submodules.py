"""Stands in for code of git submodules that a checkout came without."""

from __future__ import annotations

import re
from pathlib import Path

from plugin_build import warn

PATH = re.compile(r"(?m)^\s*path\s*=\s*(.*?)\s*$")


def stand_in(
    source: Path, package_data: dict[str, list[str]], packages: Path
) -> None:
    """A plugin may copy such a file for every operation, and seldom run it.

    So the file is there, and says what is wrong to whatever does run it.
    """
    listing = source / ".gitmodules"
    if not listing.is_file():
        return
    paths = PATH.findall(listing.read_text(errors="replace"))
    absent = {Path(path) for path in paths if not (source / path).exists()}
    for package, names in package_data.items():
        for name in names:
            file = Path(*package.split("."), name)
            is_code = file.suffix == ".py" and "*" not in name
            if is_code and absent & set(file.parents):
                _write_stand_in(file, packages)


def _write_stand_in(file: Path, packages: Path) -> None:
    target = (packages / file).resolve()
    if packages.resolve() not in target.parents:
        return
    problem = (
        f"the plugin lacks {file}, which is in a git submodule; to use that"
        " file, run 'git submodule update --init' and install the plugin anew"
    )
    warn(problem)
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(f"#!/usr/bin/python3\nraise RuntimeError({problem!r})\n")
