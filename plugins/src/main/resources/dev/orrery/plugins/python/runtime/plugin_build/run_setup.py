"""Runs the working folder's setup.py, in a process of its own.

install STAGE   has setuptools lay the package out there, as in a wheel
record FILE     writes what setup() is given there, with no setuptools
"""

from __future__ import annotations

import importlib
import json
import os
import re
import runpy
import sys
import traceback
import types
from typing import Any, Callable


def run_script(otherwise: Callable[[], object]) -> None:
    if not os.path.exists("setup.py"):
        otherwise()
        return
    script = os.path.abspath("setup.py")
    try:
        runpy.run_path(script, run_name="__main__")
    except SyntaxError as error:
        name = os.path.basename(error.filename or "setup.py")
        sys.exit(f"{name} is not Python 3, line {error.lineno}: {error.msg}")
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [each for each in frames if each.filename == script]
        line = f", line {own[-1].lineno}" if own else ""
        sys.exit(f"setup.py{line}: {type(error).__name__}: {error}")


def install(stage: str) -> None:
    setuptools = importlib.import_module("setuptools")
    real = setuptools.setup

    def setup(**given: Any) -> Any:
        given["setup_requires"] = needed_to_build(given)
        made = real(**given)
        with open(stage + ".json", "w") as file:
            stated = made.metadata
            layout = [made.package_dir, made.package_data or {}]
            json.dump([stated.name, stated.version, *layout], file)
        return made

    vars(setuptools)["setup"] = setup
    # setuptools has taken its own reference to the real one.
    stand_in = types.ModuleType("distutils.core")
    vars(stand_in).update(vars(sys.modules["distutils.core"]), setup=setup)
    sys.modules["distutils.core"] = stand_in
    # Unlike bdist_wheel, these commands need no other package.
    sys.argv = ["setup.py", "--quiet", "install", "--no-compile"]
    # With a root, data files that have absolute paths stay in the stage too.
    sys.argv += [f"--root={stage}", "--install-lib=/"]
    for part in ("scripts", "data", "headers"):
        sys.argv.append(f"--install-{part}=/plugin.data/{part}")
    sys.path.insert(0, os.getcwd())
    run_script(setup)


def lines(given: Any) -> list[str]:
    return given.splitlines() if isinstance(given, str) else list(given or [])


def needed_to_build(given: dict[str, Any]) -> list[str]:
    """setuptools would fetch the others, though they change nothing."""
    return [
        each
        for each in lines(given.get("setup_requires"))
        if not re.match(r"(pytest-runner|setuptools|wheel)(?![\w.-])", each)
    ]


def record(target: str) -> None:
    given: dict[str, Any] = {}
    stand_in = types.ModuleType("setuptools")
    vars(stand_in).update(
        setup=given.update,
        find_packages=lambda *args, **kwargs: [],
        find_namespace_packages=lambda *args, **kwargs: [],
    )
    sys.modules["setuptools"] = sys.modules["distutils.core"] = stand_in
    sys.argv = ["setup.py", "install"]
    sys.path.insert(0, os.getcwd())
    run_script(lambda: None)
    if not needed_to_build(given):
        given.pop("setup_requires", None)
    if "install_requires" in given:
        given["install_requires"] = lines(given["install_requires"])
    with open(target, "w") as file:
        json.dump(given, file, default=str)


if __name__ == "__main__":
    # A setup.py may import its own package, and that imports cloudify.
    sys.path.append(os.path.dirname(sys.path.pop(0)))
    {"install": install, "record": record}[sys.argv[1]](sys.argv[2])
