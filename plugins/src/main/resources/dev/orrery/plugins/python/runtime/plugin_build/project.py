"""A plugin's source, and what it says about how it is built."""

from __future__ import annotations

import contextlib
import importlib
import os
import re
import shutil
import sysconfig
from importlib import metadata
from pathlib import Path
from typing import Any

from plugin_build import BuildError
from plugin_build.requirements import name_in

RUN_SETUP = Path(__file__).with_name("run_setup.py")
BUILD_FILES = ("pyproject.toml", "setup.py", "setup.cfg")


class Project:
    def __init__(self, folder: Path, scratch: Path):
        self.folder = folder
        self.scratch = scratch
        self.has_build_file = any((folder / f).exists() for f in BUILD_FILES)
        # setuptools would install what an earlier build has left there.
        for stale in folder.glob("build/lib*") if self.has_build_file else []:
            shutil.rmtree(stale, ignore_errors=True)
        # Listed before any build adds to them.
        self.files = [each for each in folder.rglob("*") if each.is_file()]
        toml = _toml(folder / "pyproject.toml")
        self.readable = toml is not None
        self.toml = toml or {}
        system = self.toml.get("build-system", {})
        backend = system.get("build-backend", "setuptools")
        self.backend: str = re.split(r"[.:]", backend)[0]
        self.build_requirements: list[str] = system.get(
            "requires", ["setuptools"]
        )

    def local_setuptools(self) -> str | None:
        """Where to import it from, if this Python has all that a build takes.

        That is the empty path if it is installed. Where it is not, ensurepip
        often has a wheel of it.
        """
        if not self.readable or self.backend != "setuptools":
            return None
        others = set(map(name_in, self.build_requirements))
        if not all(map(_version, others - {"setuptools", "wheel"})):
            return None
        version = _version("setuptools")
        wheel = None if version else _bundled_setuptools()
        if wheel:
            version = wheel.name.split("-")[1]
        # Older ones would overlook that table.
        least = 61 if "project" in self.toml else 0
        if not version or int(version.split(".")[0]) < least:
            return None
        if not wheel:
            return ""
        shutil.unpack_archive(wheel, self.scratch / "setuptools", "zip")
        return str(self.scratch / "setuptools")

    def roots(self, stated: str | None) -> list[Path]:
        """The folders whose files are imported from, the likeliest first."""
        src = self.folder / "src"
        if stated is None and any(src.rglob("*.py")):
            return [src, self.folder]
        return [self.folder / (stated or "."), self.folder]

    def copy(self, roots: list[Path], target: Path, taken: set[str]) -> None:
        """Adds what the target lacks, but nothing under a name that is taken.

        Files that are there already get their execute bits back.
        """
        for file in self.files:
            root = next(each for each in roots if each in file.parents)
            name = file.relative_to(root)
            top = name.parts[0]
            if top.split(".")[0] in taken or top.endswith(".egg-info"):
                continue
            if not (target / name).exists():
                with contextlib.suppress(NotADirectoryError, FileExistsError):
                    (target / name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy(file, target / name)
            elif os.access(file, os.X_OK):
                (target / name).chmod(0o755)


def _version(package: str) -> str | None:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


def _bundled_setuptools() -> Path | None:
    bundled = sysconfig.get_path("stdlib") + "/ensurepip/_bundled"
    folder = Path(sysconfig.get_config_var("WHEEL_PKG_DIR") or bundled)
    return max(folder.glob("setuptools-*.whl"), default=None)


def _toml(file: Path) -> dict[str, Any] | None:
    """None if this Python has nothing to read it with."""
    if not file.exists():
        return {}
    for module in ("tomllib", "tomli", "pip._vendor.tomli"):
        try:
            text = file.read_text("utf-8-sig")
            return dict(importlib.import_module(module).loads(text))
        except ImportError:
            continue
        except ValueError as error:
            raise BuildError(f"pyproject.toml: {error}") from None
    return None
