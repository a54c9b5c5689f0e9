"""Builds a plugin's virtual environment: FOLDER RECIPE.json PLUGIN.zip.

Plain Python is copied in, so that only requirements need pip and a network.
"""

from __future__ import annotations

import configparser
import contextlib
import email.parser
import fcntl
import importlib
import json
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import tempfile
import types
import venv
import zipfile
from pathlib import Path
from typing import Any, Iterable

# Orrery's own cloudify package stands in for these.
PROVIDED = (
    "cloudify-common",
    "cloudify-dsl-parser",
    "cloudify-plugins-common",
    "cloudify-rest-client",
)


class NeedsBuilding(Exception):
    """Only its own build tools can say what the package holds."""


class Environment:
    def __init__(self, folder: Path, recipe: dict[str, Any]):
        self.recipe = recipe
        venv.create(
            folder / "venv",
            system_site_packages=recipe["system_packages"],
            clear=True,
            symlinks=True,
        )
        self.python = str(folder / "venv/bin/python")
        self.packages = next(folder.glob("venv/lib/*/site-packages"))

    def pip(self, *arguments: str) -> None:
        if not (self.packages / "pip").exists():
            self.run("ensurepip")
        quietly = ["--quiet", "--disable-pip-version-check", "--no-input"]
        self.run("pip", "install", *quietly, *self.recipe["pip"], *arguments)

    def run(self, *words: str) -> None:
        if subprocess.run([self.python, "-m", *words]).returncode:
            sys.exit(1)

    def install(self, source: Path) -> None:
        """The working folder is the source."""
        wagon = source.glob("wheels/*.whl")
        wheels = [str(wheel) for wheel in wagon if wanted(wheel.name)]
        if wheels:
            self.pip("--no-index", "--no-deps", *wheels)
            return
        try:
            needs = requirements(source)
            root = source / "src" if (source / "src").is_dir() else source
            shutil.copytree(root, self.packages, dirs_exist_ok=True)
        except NeedsBuilding:
            self.pip("--no-deps", str(source))
            made = self.packages.glob("*.dist-info/direct_url.json")
            needs = listed_in(each.with_name("METADATA") for each in made)
        more = shlex.split(self.recipe["install_arguments"])
        needs = [each for each in needs if each.strip() and wanted(each)]
        if needs or {"-r", "--requirement"} & set(more):
            self.pip(*more, *needs)

    def pack(self, target: Path) -> None:
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
            for file in self.packages.rglob("*"):
                name = file.relative_to(self.packages)
                if name.parts[0] != "pip" and file.suffix != ".pyc":
                    archive.write(file, name)


def wanted(requirement: str) -> bool:
    name = re.split(r"[^\w.-]|-\d", requirement.strip())[0]
    return re.sub(r"[-_.]+", "-", name.lower()) not in PROVIDED


def listed_in(metadata: Iterable[Path]) -> list[str]:
    """The requirements, of which pip leaves out those of extras."""
    parser = email.parser.HeaderParser()
    return [
        str(requirement)
        for file in metadata
        for requirement in parser.parsestr(file.read_text()).get_all(
            "Requires-Dist", []
        )
    ]


def requirements(source: Path) -> list[str]:
    needs = listed_in(source.glob("*.dist-info/METADATA"))
    if (source / "pyproject.toml").exists():
        needs += in_pyproject(source / "pyproject.toml")
    config = configparser.ConfigParser(interpolation=None)
    config.read(source / "setup.cfg")
    needs += config.get("options", "install_requires", fallback="").split("\n")
    if (source / "setup.py").exists():
        needs += in_setup(source / "setup.py")
    return needs


def in_pyproject(file: Path) -> list[str]:
    if sys.version_info < (3, 11):
        raise NeedsBuilding()
    whole = importlib.import_module("tomllib").loads(file.read_text())
    project = whole.get("project", {})
    if "dependencies" in project.get("dynamic", []) or (
        "poetry" in whole.get("tool", {})
    ):
        raise NeedsBuilding()
    return list(project.get("dependencies", []))


def in_setup(file: Path) -> list[str]:
    """Runs it against a setuptools that only listens."""
    given: dict[str, Any] = {}
    listener = types.ModuleType("setuptools")
    vars(listener).update(
        setup=given.update,
        find_packages=lambda *args, **kwargs: [],
        find_namespace_packages=lambda *args, **kwargs: [],
    )
    sys.modules["setuptools"] = sys.modules["distutils.core"] = listener
    sys.path.insert(0, str(file.parent))
    try:
        runpy.run_path(str(file), run_name="__main__")
    except SyntaxError as error:
        sys.exit(f"setup.py is not Python 3, line {error.lineno}: {error.msg}")
    except Exception as error:
        raise NeedsBuilding() from error
    if given.get("package_dir", {"": "src"}) != {"": "src"} or "pbr" in given:
        raise NeedsBuilding()
    needs = given.get("install_requires") or []
    return needs.splitlines() if isinstance(needs, str) else list(needs)


def build(folder: Path, recipe: dict[str, Any], archive: str) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with contextlib.ExitStack() as stack:
        lock = stack.enter_context(open(folder / "lock", "w"))
        fcntl.flock(lock, fcntl.LOCK_EX)
        ready = folder / "ready"
        if ready.exists() and (folder / "venv/bin/python").exists():
            return
        ready.unlink(missing_ok=True)
        source = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        stack.enter_context(zipfile.ZipFile(archive)).extractall(source)
        os.chdir(source)
        environment = Environment(folder, recipe)
        environment.install(source)
        environment.pack(folder / "packages.zip")
        ready.touch()


if __name__ == "__main__":
    target, recipe_file, plugin = sys.argv[1:]
    build(Path(target), json.loads(Path(recipe_file).read_text()), plugin)
