"""Leaves Cloudify's own packages out of a plugin's requirements."""

from __future__ import annotations

import re
from importlib.metadata import Distribution
from pathlib import Path
from urllib.parse import urlsplit

# Orrery's own cloudify package stands in for these.
PROVIDED = (
    "cloudify-agent",
    "cloudify-common",
    "cloudify-dsl-parser",
    "cloudify-mgmtworker",
    "cloudify-plugins-common",
    "cloudify-python-importer",
    "cloudify-rest-client",
    "cloudify-script-plugin",
    "cloudify-types",
    "fusion-agent",
    "fusion-common",
    "fusion-mgmtworker",
)
# What their checkouts are called, where that is not the package's name.
FOLDERS = ("cloudify-manager", "fusion-manager", "mgmtworker")
EDITABLE = re.compile(r"^\s*(-e|--editable)[\s=]*")
NAMED = re.compile(r"[\w.-]+(?<!\.whl)($|[\s\[(<>=!~@;])")
# What follows the name of a project in a URL or a path.
RELEASE = re.compile(
    r"(/archive/.*|@[^:]*|(-\d[^/]*)?\.(whl|zip|tar\.gz)|\[.*\]|/+)$"
)
PATH_OPTIONS = ("-r", "--requirement", "-f", "--find-links")
FILE_OPTION = re.compile(
    r"(?m)^\s*(?:-r|--requirement)[\s=]*(\S.*?)\s*(?:\s#|$)"
)


def canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def name_in(requirement: str) -> str:
    return canonical(re.split(r"[^\w.-]", requirement.strip())[0])


def is_provided(requirement: str) -> bool:
    """It may be a name, or a URL or path as in a requirements file."""
    text = EDITABLE.sub("", requirement).strip()
    if not text or text.startswith(("-", "#")):
        return False
    if NAMED.match(text):
        return name_in(text) in PROVIDED
    return _project_at(text.split()[0]) in PROVIDED + FOLDERS


def _project_at(location: str) -> str:
    stated = re.search(r"[#&]egg=([\w.-]+)", location)
    if stated:
        return canonical(re.sub(r"-\d.*", "", stated[1]))
    path = RELEASE.sub("", urlsplit(location).path)
    return canonical(re.sub(r"\.git$", "", path).rpartition("/")[2])


def without_provided(arguments: list[str]) -> list[str]:
    """Of arguments for pip, whose options have values that stay."""
    kept: list[str] = []
    for each in arguments:
        option = kept[-1] if kept and kept[-1].startswith("-") else ""
        if option in PATH_OPTIONS or not is_provided(each):
            kept.append(each)
        elif option in ("-e", "--editable"):
            kept.pop()
    return kept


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
