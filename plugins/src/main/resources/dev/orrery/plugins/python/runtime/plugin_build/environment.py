"""A virtual environment, which gets pip only when it needs it."""

from __future__ import annotations

import importlib.util
import os
import re
import shlex
import shutil
import site
import subprocess
import sys
import venv
import zipfile
from importlib.metadata import Distribution, PathDistribution
from pathlib import Path

from plugin_build import BuildError
from plugin_build.requirements import PROVIDED, canonical

RUN_PIP = Path(__file__).with_name("run_pip.py")
# Both forms of a script's first lines, as pip writes them too.
SHEBANG = re.compile(rb"#!.*python.*\n|#!/bin/sh\n'''exec' .*\n' '''\n")
ENTRY_POINT = """#!python
import sys
from importlib.metadata import EntryPoint
sys.exit(EntryPoint({0.name!r}, {0.value!r}, {0.group!r}).load()())
"""


def run(*command: str | Path, env: dict[str, str] | None = None) -> None:
    """`env` is added to this process's. A failure says what was printed."""
    done = subprocess.run(
        command,
        env={**os.environ, **(env or {})},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    if done.returncode:
        output = done.stdout.decode(errors="replace").strip()
        raise BuildError(output or f"it ended with status {done.returncode}")


def write_metadata(
    folder: Path, name: str, version: str, *requirements: str
) -> Path:
    """Makes a package known to importlib.metadata and to pip."""
    stem = canonical(name).replace("-", "_") + "-" + version.replace("-", "_")
    info = folder / f"{stem}.dist-info"
    info.mkdir(parents=True, exist_ok=True)
    lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    lines += [f"Requires-Dist: {each}" for each in requirements]
    (info / "METADATA").write_text("\n".join(lines) + "\n")
    (info / "RECORD").touch()
    return info


def with_shebang(script: bytes, shebang: str) -> bytes:
    found = SHEBANG.match(script)
    return script.replace(found[0], shebang.encode(), 1) if found else script


class Environment:
    def __init__(
        self, folder: Path, system_packages: bool, pip_arguments: list[str]
    ):
        # venv would share the packages of the Python that this one is from.
        is_nested = sys.prefix != sys.base_prefix
        venv.create(
            folder,
            system_site_packages=system_packages and not is_nested,
            clear=True,
            symlinks=True,
        )
        self.folder = folder
        self.programs = folder / "bin"
        self.python = self.programs / "python"
        self.packages = next(folder.glob("lib/*/site-packages"))
        self._pip_arguments = pip_arguments
        self._has_pip = False
        self._not_for_hosts = set(self.programs.iterdir())
        if system_packages and is_nested:
            self._share(site.getsitepackages())
        # Code may ask whether they are installed.
        for name in PROVIDED:
            write_metadata(self.packages, name, "999")

    def _share(self, folders: list[str]) -> None:
        lines = [f"import site; site.addsitedir({it!a})\n" for it in folders]
        (self.packages / "orrery-interpreter.pth").write_text("".join(lines))

    def add_pip(self) -> None:
        if self._has_pip:
            return
        if not importlib.util.find_spec("ensurepip"):
            raise BuildError(
                f"it needs pip, and {sys.executable} has no ensurepip;"
                " on Debian and Ubuntu, install python3-venv"
            )
        before = set(self.programs.iterdir())
        run(self.python, "-m", "ensurepip", "--default-pip")
        self._not_for_hosts |= set(self.programs.iterdir()) - before
        self._has_pip = True

    def pip_install(
        self, *arguments: str | Path, env: dict[str, str] | None = None
    ) -> None:
        self.add_pip()
        command = [str(RUN_PIP), "install", "--quiet", "--no-input"]
        command += ["--disable-pip-version-check", *self._pip_arguments]
        run(self.python, *command, *arguments, env=env)

    def add_wheel(self, unpacked: Path) -> Distribution:
        """Installs what is laid out as a wheel is, without needing pip."""
        info = next(unpacked.glob("*.*-info"))
        places = {"purelib": self.packages, "platlib": self.packages}
        for data in list(unpacked.glob("*.data/*/")):
            if data.name == "scripts":
                for script in data.iterdir():
                    self.add_program(script.name, script.read_bytes())
            else:
                target = places.get(data.name, self.folder)
                shutil.copytree(data, target, dirs_exist_ok=True)
        for each in unpacked.iterdir():
            if each.is_file():
                shutil.copy(each, self.packages)
            elif each.suffix != ".data":
                target = self.packages / each.name
                shutil.copytree(each, target, dirs_exist_ok=True)
        return self.register(self.packages / info.name)

    def register(self, info: Path) -> Distribution:
        """Makes the programs of a package whose files are in place."""
        package = PathDistribution(info)
        for point in package.entry_points:
            if point.group in ("console_scripts", "gui_scripts"):
                script = ENTRY_POINT.format(point).encode()
                self.add_program(point.name, script)
        return package

    def add_program(self, name: str, script: bytes) -> None:
        python = shlex.quote(str(self.python))
        shebang = f"#!{python}\n"
        # That form can hold no space, and no long path.
        if python != str(self.python) or len(shebang) > 127:
            shebang = f"#!/bin/sh\n'''exec' {python} \"$0\" \"$@\"\n' '''\n"
        file = self.programs / Path(name).name
        # It may be a link to the interpreter.
        if not file.is_symlink():
            file.write_bytes(with_shebang(script, shebang))
            file.chmod(0o755)

    def pack(self, target: Path) -> None:
        """Its packages and programs, for the python3 of a host."""
        with zipfile.ZipFile(
            target,
            "w",
            zipfile.ZIP_DEFLATED,
            compresslevel=1,
            strict_timestamps=False,
        ) as archive:
            for file in self.packages.rglob("*"):
                name = file.relative_to(self.packages)
                if name.parts[0] != "pip" and file.suffix != ".pyc":
                    archive.write(file, "lib" / name)
            for file in set(self.programs.iterdir()) - self._not_for_hosts:
                if file.is_file():
                    shebang = "#!/usr/bin/env python3\n"
                    script = with_shebang(file.read_bytes(), shebang)
                    name = Path("bin", file.name)
                    entry = zipfile.ZipInfo(str(name))
                    entry.external_attr = file.stat().st_mode << 16
                    archive.writestr(entry, script, zipfile.ZIP_DEFLATED)
