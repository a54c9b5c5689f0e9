"""Leaves Cloudify's own packages out of a plugin's requirements."""

from __future__ import annotations

import re
from importlib.metadata import Distribution
from pathlib import Path

# Orrery's own cloudify package stands in for these.
PROVIDED = (
    "cloudify-common",
    "cloudify-dsl-parser",
    "cloudify-plugins-common",
    "cloudify-rest-client",
    "fusion-common",
    "fusion-mgmtworker",
)
FILE_OPTION = re.compile(
    r"(?m)^\s*(?:-r|--requirement)[\s=]*(\S.*?)\s*(?:\s#|$)"
)


def canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def name_in(requirement: str) -> str:
    return canonical(re.split(r"[^\w.-]", requirement.strip())[0])


def is_provided(requirement: str) -> bool:
    return name_in(requirement) in PROVIDED


def needed_by(package: Distribution) -> list[str]:
    """Without those of its extras. pip evaluates the other markers."""
    return [
        each
        for each in package.requires or []
        if not is_provided(each)
        and not re.search(r"\bextra\s*==", each.partition(";")[2])
    ]


def files_in(arguments: list[str]) -> list[str]:
    """The requirements files that arguments of pip's name."""
    lines = re.sub(r"(?m)^(-r|--requirement)\n", "-r ", "\n".join(arguments))
    return FILE_OPTION.findall(lines)


def drop_provided_from(names: list[str], folder: Path) -> None:
    """Rewrites those files of the folder, and the ones that they name."""
    pending = [folder / name for name in names]
    seen = set()
    while pending:
        file = pending.pop().resolve()
        if file in seen or folder not in file.parents or not file.is_file():
            continue
        seen.add(file)
        text = file.read_bytes().decode("utf-8-sig", "surrogateescape")
        lines = re.split(r"(?<![\\\r])\r?\n", text)
        kept = "\n".join(line for line in lines if not is_provided(line))
        file.write_bytes(kept.encode(errors="surrogateescape"))
        pending += [file.parent / name for name in FILE_OPTION.findall(kept)]
