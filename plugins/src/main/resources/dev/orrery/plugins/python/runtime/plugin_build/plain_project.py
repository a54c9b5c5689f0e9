"""A project that states enough to be copied in without its build backend.

Python 3.12 and later come with no setuptools, and plain source is to need no
network.
"""

from __future__ import annotations

import configparser
import json
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from plugin_build import BuildError
from plugin_build.environment import run
from plugin_build.project import RUN_SETUP, Project

# The arguments of setup() that copying the files honours or does not need.
PLAIN_ARGUMENTS = """author author_email classifiers description download_url
entry_points exclude_package_data extras_require include_package_data
install_requires keywords license license_file license_files long_description
long_description_content_type maintainer maintainer_email name package_data
package_dir packages platforms project_urls py_modules python_requires scripts
test_requires test_suite tests_require url version zip_safe""".split()
# These copy the files too, unless their own table says otherwise.
BACKEND_TABLES = {
    "flit_core": "flit",
    "hatchling": "hatch",
    "pdm": "pdm",
    "poetry": "poetry",
    "setuptools": "setuptools",
    "uv_build": "uv",
}
DIRECTIVES = ("attr:", "file:")


@dataclass(frozen=True)
class PlainProject:
    name: str | None
    version: str | None
    requirements: list[str]
    entry_points: str
    scripts: list[str]
    root: str | None
    # Whether the backend could add nothing.
    complete: bool


def read(project: Project) -> PlainProject | None:
    """None if only the backend knows the requirements or the layout."""
    tool = project.toml.get("tool", {})
    table = project.toml.get("project", {})
    if not project.readable or ("poetry" in tool and not table):
        return None
    given = _in_setup_cfg(project.folder / "setup.cfg")
    if (project.folder / "setup.py").exists():
        answer = project.scratch / "given.json"
        run(sys.executable, RUN_SETUP, "record", answer)
        given.update(json.loads(answer.read_text()))
    given.update(_in_project_table(table))
    dynamic = set(table.get("dynamic", []))
    needs = _lines(given.get("install_requires"))
    for key, more in (given.get("extras_require") or {}).items():
        if key.startswith(":"):
            needs += [f"{each}; {key[1:]}" for each in _lines(more)]
    folders = given.get("package_dir") or {}
    if (
        "dependencies" in dynamic
        or {"pbr", "ext_modules"} & given.keys()
        or set(folders) - {""}
        or any(each.startswith(DIRECTIVES) for each in needs)
    ):
        return None
    own_table = BACKEND_TABLES.get(project.backend)
    version = str(given.get("version") or "")
    computed = version.startswith(DIRECTIVES)
    listed = given.get("packages") or given.get("py_modules")
    return PlainProject(
        name=given.get("name"),
        version=None if computed else version or None,
        requirements=needs,
        entry_points=_ini(given.get("entry_points") or ""),
        scripts=_lines(given.get("scripts")),
        root=folders.get("", "." if listed else None),
        complete=bool(own_table)
        and own_table not in tool
        and not (computed or dynamic or given.keys() - PLAIN_ARGUMENTS),
    )


def _lines(given: str | list[str] | None) -> list[str]:
    """Without comments and blank lines, as setuptools reads a list."""
    text = given if isinstance(given, str) else "\n".join(given or [])
    return [
        line.strip()
        for line in re.sub(r"(?m)(^|\s)#.*", "", text).splitlines()
        if line.strip()
    ]


def _ini(groups: str | dict[str, Any]) -> str:
    if isinstance(groups, str):
        return "\n".join(_lines(groups))
    return "\n".join(
        line
        for group, points in groups.items()
        for line in [f"[{group}]", *_lines(points)]
    )


def _in_setup_cfg(file: Path) -> dict[str, Any]:
    config = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        config.read(file, encoding="utf-8-sig")
    except (configparser.Error, UnicodeError) as error:
        raise BuildError(f"setup.cfg: {error}") from None
    given: dict[str, Any] = {}
    for section in filter(config.has_section, ("metadata", "options")):
        given.update(config[section])
    folders = (each.split("=") for each in _lines(given.get("package_dir")))
    given["package_dir"] = {
        each[0].strip(): each[-1].strip() for each in folders
    }
    if given.get("packages", "").startswith("find"):
        del given["packages"]
    for section in config.sections():
        group, _, key = section.partition(".")
        if group == "options" and key not in ("", "packages.find"):
            given[key] = dict(config[section])
    return given


def _in_project_table(table: dict[str, Any]) -> dict[str, Any]:
    groups = {
        "console_scripts": table.get("scripts", {}),
        "gui_scripts": table.get("gui-scripts", {}),
        **table.get("entry-points", {}),
    }
    given = {
        "name": table.get("name"),
        "version": table.get("version"),
        "install_requires": table.get("dependencies"),
        "entry_points": {
            group: [f"{name} = {value}" for name, value in points.items()]
            for group, points in groups.items()
            if points
        },
    }
    return {key: value for key, value in given.items() if value}
