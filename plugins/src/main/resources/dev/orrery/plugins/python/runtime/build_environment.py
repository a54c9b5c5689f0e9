"""Installs a plugin, to run it or to learn what it is.

build RECIPE.json PLUGIN.zip FOLDER   makes its virtual environment there
describe RECIPE.json PLUGIN.zip       prints its name and its version
"""

from __future__ import annotations

import fcntl
import json
import os
import shlex
import shutil
import signal
import sys
import zipfile
from dataclasses import dataclass
from importlib.metadata import Distribution, PathDistribution
from pathlib import Path

from plugin_build import BuildError, requirements, source, wagon
from plugin_build.environment import Environment
from plugin_build.project import Project
from plugin_build.source import Identity


@dataclass(frozen=True)
class Recipe:
    system_packages: bool
    install_requirements: bool
    pip_arguments: list[str]
    seconds: int
    executables: list[str]
    install_arguments: str = ""
    name: str | None = None
    version: str | None = None

    def environment_in(self, folder: Path) -> Environment:
        shares = self.system_packages or not self.install_requirements
        return Environment(folder / "venv", shares, self.pip_arguments)


def unpack(archive: str, recipe: Recipe, scratch: Path) -> Project:
    """Also makes it the working folder."""
    shutil.rmtree(scratch, ignore_errors=True)
    folder = scratch.resolve() / "source"
    folder.mkdir(parents=True)
    with zipfile.ZipFile(archive) as files:
        files.extractall(folder)
    for name in recipe.executables:
        (folder / name).chmod(0o755)
    os.chdir(folder)
    # What a killed pip leaves is then removed with the rest.
    os.environ["TMPDIR"] = str(folder.parent)
    return Project(folder, folder.parent)


def wheel_info(project: Project) -> Path | None:
    """The metadata of an unpacked wheel, but not of what pip installed."""
    for info in project.folder.glob("*.dist-info"):
        if not (info / "INSTALLER").exists():
            return info
    return None


def is_wagon(project: Project) -> bool:
    if project.has_build_file or not any(project.folder.glob("wheels/*.whl")):
        return False
    has_source = any(each.suffix == ".py" for each in project.files)
    return (project.folder / "package.json").exists() or not has_source


def install(project: Project, recipe: Recipe, into: Environment) -> None:
    if wheel_info(project):
        add_requirements(into.add_wheel(project.folder), recipe, into)
    elif is_wagon(project):
        wagon.install(project.folder, into)
    else:
        known = Identity(recipe.name, recipe.version)
        installed = source.install(project, into, known)
        own = top_names(into)
        add_requirements(installed.package, recipe, into)
        # A file that the package forgets to list is still the plugin's.
        project.copy(installed.roots, into.packages, top_names(into) - own)


def top_names(environment: Environment) -> set[str]:
    return {each.name.split(".")[0] for each in environment.packages.iterdir()}


def add_requirements(
    package: Distribution, recipe: Recipe, into: Environment
) -> None:
    if not recipe.install_requirements:
        return
    needs = requirements.needed_by(package)
    more = requirements.without_provided(shlex.split(recipe.install_arguments))
    files = requirements.files_in(more)
    if needs or files:
        requirements.drop_provided_from(files, Path.cwd())
        if Path("wheels").is_dir():
            more.append("--find-links=wheels")
        into.pip_install(*more, *needs)


def build(recipe: Recipe, archive: str, folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        # It names the interpreter, which an upgrade may replace.
        ready, python = folder / "ready", folder / "venv/bin/python"
        if ready.exists() and python.exists() and ready.samefile(python):
            return
        ready.unlink(missing_ok=True)
        try:
            project = unpack(archive, recipe, folder / "scratch")
            environment = recipe.environment_in(folder)
            install(project, recipe, environment)
            # The real cloudify-common's would hide Orrery's.
            (environment.programs / "ctx").unlink(missing_ok=True)
            environment.pack(folder / "packages.zip")
        finally:
            shutil.rmtree(folder / "scratch", ignore_errors=True)
        ready.symlink_to(python.resolve())


def describe(recipe: Recipe, archive: str) -> Identity:
    project = unpack(archive, recipe, Path(archive).with_name("scratch"))
    info = wheel_info(project)
    if info:
        return read_identity(info)
    if is_wagon(project):
        return Identity(*wagon.identity(project.folder))
    table = project.toml.get("project", {})
    if "name" in table and "version" in table:
        return Identity(table["name"], table["version"])
    environment = recipe.environment_in(project.scratch)
    known = Identity(recipe.name, recipe.version)
    # PKG-INFO may be older than the source, so it is only a fallback.
    is_sdist = (project.folder / "PKG-INFO").is_file()
    try:
        found = source.install(project, environment, known).stated
    except BuildError:
        if not is_sdist:
            raise
        found = Identity(None, None)
    use_sdist = is_sdist and not (found.name and found.version)
    return read_identity(project.folder) if use_sdist else found


def read_identity(info: Path) -> Identity:
    package = PathDistribution(info)
    return Identity(package.metadata["Name"], package.version)


def kill_after(seconds: int) -> None:
    def give_up(*_: object) -> None:
        print(
            f"it took more than {seconds} s, the limit that the setting"
            " orrery.python.build-timeout gives",
            file=sys.stderr,
        )
        # A job leads its own process group, which pip is in too.
        os.killpg(os.getpid(), signal.SIGKILL)

    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(seconds)


def main(task: str, recipe_file: str, archive: str, folder: str) -> None:
    recipe = Recipe(**json.loads(Path(recipe_file).read_text()))
    kill_after(recipe.seconds)
    try:
        if task == "build":
            build(recipe, archive, Path(folder))
        else:
            print(json.dumps(vars(describe(recipe, archive))))
    except BuildError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(*sys.argv[1:])
