"""Installs a plugin's source, by the first means that needs no network."""

from __future__ import annotations

import json
import os
import shutil
import sys
from dataclasses import dataclass
from importlib.metadata import Distribution, PathDistribution
from pathlib import Path

from plugin_build import BuildError, plain_project, submodules, warn
from plugin_build.environment import Environment, run, write_metadata
from plugin_build.plain_project import PlainProject
from plugin_build.project import RUN_SETUP, Project


@dataclass(frozen=True)
class Identity:
    name: str | None
    version: str | None


@dataclass(frozen=True)
class Installed:
    package: Distribution
    stated: Identity
    roots: list[Path]


def install(
    project: Project, environment: Environment, known: Identity
) -> Installed:
    """Without its requirements. `known` fills in what it does not state."""
    if not project.has_build_file:
        return _by_copying(project, _bare_source(project), environment, known)
    errors = []
    setuptools = project.local_setuptools()
    if setuptools is not None:
        try:
            return _by_setuptools(setuptools, project, environment, known)
        except BuildError as error:
            errors.append(str(error))
    try:
        plain = plain_project.read(project)
    except BuildError as error:
        plain, errors = None, errors or [str(error)]
    if plain and plain.complete:
        return _by_copying(project, plain, environment, known)
    env = _version_variables(project, known)
    if plain:
        # With no network, there is another way to go on.
        env["PIP_RETRIES"] = "1"
    try:
        return _by_pip(project, environment, env)
    except BuildError as error:
        if not plain or _can_fetch_backend(project, environment, env):
            messages = [each[-1400:] for each in (*errors, str(error))]
            raise BuildError("\nWith pip: ".join(messages)) from None
    tools = ", ".join(project.build_requirements)
    warn(f"pip cannot get {tools}, so the plugin's files are only copied")
    return _by_copying(project, plain, environment, known)


def _version_variables(project: Project, known: Identity) -> dict[str, str]:
    """These tools would ask git for the version, and .git is not stored."""
    if not known.version or (project.folder / "PKG-INFO").exists():
        return {}
    names = ("PBR_VERSION", "SETUPTOOLS_SCM_PRETEND_VERSION")
    return dict.fromkeys(names, known.version)


def _bare_source(project: Project) -> PlainProject:
    programs = [
        str(each)
        for each in project.folder.glob("bin/*")
        if each.is_file() and os.access(each, os.X_OK)
    ]
    return PlainProject(None, None, [], "", programs, None, complete=True)


def _by_setuptools(
    path: str, project: Project, environment: Environment, known: Identity
) -> Installed:
    stage = project.scratch / "stage"
    # setup_requires is not to go past the settings' pip-arguments.
    env = {**_version_variables(project, known), "PIP_NO_INDEX": "1"}
    if path:
        env["PYTHONPATH"] = path
    run(sys.executable, RUN_SETUP, "install", stage, env=env)
    answer = stage.with_suffix(".json")
    if not answer.exists():
        raise BuildError("setup.py does not call setup()")
    name, version, folders, data = json.loads(answer.read_text())
    package = environment.add_wheel(stage)
    submodules.stand_in(project.folder, data, environment.packages)
    if not (name and version):
        # setuptools has made up what was not stated.
        needs = package.requires or []
        points = package.read_text("entry_points.txt") or ""
        made_up = next(stage.glob("*.egg-info")).name
        shutil.rmtree(environment.packages / made_up)
        own = Identity(name, version)
        package = _register(environment, own, known, needs, points)
    stated = Identity(name, version and package.version)
    root = (folders or {}).get("")
    return Installed(package, stated, project.roots(root))


def _can_fetch_backend(
    project: Project, environment: Environment, env: dict[str, str]
) -> bool:
    needs = project.build_requirements
    try:
        if needs:
            target = project.scratch / "backend"
            environment.pip_install("--target", target, *needs, env=env)
        return True
    except BuildError:
        return False


def _by_pip(
    project: Project, environment: Environment, env: dict[str, str]
) -> Installed:
    # pip takes no project that has only a setup.cfg.
    (project.folder / "pyproject.toml").touch()
    environment.pip_install("--no-deps", "--use-pep517", ".", env=env)
    made = next(environment.packages.glob("*.dist-info/direct_url.json"))
    package = PathDistribution(made.parent)
    name = package.metadata["Name"]
    stated = Identity(
        None if name == "UNKNOWN" else name,
        None if package.version == "0.0.0" else package.version,
    )
    return Installed(package, stated, project.roots(None))


def _by_copying(
    project: Project,
    plain: PlainProject,
    environment: Environment,
    known: Identity,
) -> Installed:
    roots = project.roots(plain.root)
    project.copy(roots, environment.packages, taken=set())
    for script in plain.scripts:
        environment.add_program(script, (project.folder / script).read_bytes())
    stated = Identity(plain.name, plain.version)
    package = _register(
        environment, stated, known, plain.requirements, plain.entry_points
    )
    return Installed(package, stated, roots)


def _register(
    environment: Environment,
    stated: Identity,
    known: Identity,
    requirements: list[str],
    entry_points: str,
) -> Distribution:
    name = stated.name or known.name or "plugin"
    version = stated.version or known.version or "0"
    info = write_metadata(environment.packages, name, version, *requirements)
    (info / "entry_points.txt").write_text(entry_points + "\n")
    return environment.register(info)
