"""Installs those of a wagon's wheels that fit this Python."""

from __future__ import annotations

import email
import importlib
import json
import platform
import re
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from plugin_build import BuildError, warn
from plugin_build.environment import Environment
from plugin_build.requirements import canonical, is_provided

METADATA = re.compile(r"[^/]*info/METADATA")


@dataclass(frozen=True)
class Wheel:
    file: Path
    version: Any
    requirements: list[str]


def identity(folder: Path) -> tuple[str | None, str | None]:
    """The name and version that the wagon states."""
    file = folder / "package.json"
    try:
        stated = json.loads(file.read_bytes()) if file.exists() else {}
        return stated.get("package_name"), stated.get("package_version")
    except (ValueError, AttributeError) as error:
        raise BuildError(f"package.json is no JSON object: {error}") from None


def install(folder: Path, environment: Environment) -> None:
    environment.add_pip()
    sys.path.insert(0, str(environment.packages))
    wheels: dict[str, list[Wheel]] = {}
    for name, files in _files_by_package(folder).items():
        if not is_provided(name):
            wheels[name] = _compatible(files)
    main = identity(folder)[0]
    needs = [main] if main else []
    while _drop_ruled_out(wheels, needs):
        pass
    best = [each[0].file for each in wheels.values() if each]
    if not best:
        raise _no_wheel("the plugin")
    environment.pip_install("--no-index", "--no-deps", *best)


def _packaging(module: str) -> Any:
    """pip's own copy, since a Python has no other."""
    return importlib.import_module("pip._vendor.packaging." + module)


def _files_by_package(folder: Path) -> dict[str, list[Path]]:
    files: dict[str, list[Path]] = {}
    for file in sorted(folder.glob("wheels/*.whl")):
        files.setdefault(canonical(file.name.split("-")[0]), []).append(file)
    return files


def _compatible(files: list[Path]) -> list[Wheel]:
    """The newest first, and of those the most specific."""
    tags = _packaging("tags")
    ranks = {tag: -rank for rank, tag in enumerate(tags.sys_tags())}
    ranked = []
    for file in files:
        own = tags.parse_tag("-".join(file.stem.split("-")[-3:]))
        if not own & ranks.keys():
            continue
        try:
            with zipfile.ZipFile(file) as archive:
                name = next(filter(METADATA.fullmatch, archive.namelist()))
                metadata = email.message_from_bytes(archive.read(name))
        except (zipfile.BadZipFile, StopIteration):
            raise BuildError(f"the wheel {file.name} is damaged") from None
        try:
            pythons = _packaging("specifiers").SpecifierSet(
                metadata.get("Requires-Python", "")
            )
        except ValueError:
            pythons = None  # As pip does with one that is misspelt.
        if not pythons or pythons.contains(platform.python_version(), True):
            version = _packaging("version").parse(metadata["Version"])
            needs: list[str] = metadata.get_all("Requires-Dist", [])
            rank = max(ranks[tag] for tag in own & ranks.keys())
            ranked.append(((version, rank), Wheel(file, version, needs)))
    ranked.sort(key=lambda each: each[0], reverse=True)
    return [wheel for _, wheel in ranked]


def _drop_ruled_out(wheels: dict[str, list[Wheel]], needs: list[str]) -> bool:
    """Drops the versions that the first unmet requirement rules out.

    pip's resolver would insist on Cloudify's packages, at pinned versions.
    """
    parse = _packaging("requirements").Requirement
    pending, seen, absent = [parse(each) for each in needs], set(), set()
    while pending:
        need = pending.pop(0)
        name = canonical(need.name)
        if str(need) in seen or is_provided(name):
            continue
        seen.add(str(need))
        if name not in wheels:
            absent.add(name)
            continue
        before = wheels[name]
        wheels[name] = [
            wheel
            for wheel in before
            if need.specifier.contains(wheel.version, True)
        ]
        if not wheels[name]:
            raise _no_wheel(f"{name}{need.specifier}")
        if wheels[name] != before:
            return True
        extras = [{"extra": extra} for extra in ("", *need.extras)]
        pending += [
            each
            for each in map(parse, before[0].requirements)
            if not each.marker or any(map(each.marker.evaluate, extras))
        ]
    # A wagon may be made without what its maker knew to be there or unused.
    absent -= {"pip", "setuptools"}
    if absent:
        warn("the wagon lacks the requirements " + ", ".join(sorted(absent)))
    return False


def _no_wheel(what: str) -> BuildError:
    return BuildError(
        f"the wagon has no wheel of {what} that fits Python"
        f" {platform.python_version()} on {platform.machine()}"
    )
