"""build_environment.py, on plugins that need neither pip nor setuptools."""

import importlib.metadata
import json
import os
import subprocess
import venv
import zipfile
from unittest import mock

from support import TIMEOUT_SECONDS, FolderTest

import build_environment
from plugin_build.source import Identity

WHEEL = {
    "aws/__init__.py": "def main(): print('checked')",
    "aws-1.2.dist-info/METADATA": "Name: aws\nVersion: 1.2\n"
    "Requires-Dist: cloudify-common",
    "aws-1.2.dist-info/entry_points.txt": "[console_scripts]\n"
    "check = aws:main\nctx = aws:main",
    "aws-1.2.data/purelib/more.py": "",
    "aws-1.2.data/scripts/python": "must not overwrite the interpreter",
}


class EnvironmentTest(FolderTest):
    def setUp(self):
        super().setUp()
        # A build changes both of these.
        self.addCleanup(os.chdir, os.getcwd())
        self.until_end(mock.patch.dict(os.environ))
        self.built = self.folder / "my plugin"

    def plugin(self, files, executables=(), installs=True, **known):
        with zipfile.ZipFile(self.folder / "plugin.zip", "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        options = (False, installs, ["--no-index"], TIMEOUT_SECONDS)
        recipe = build_environment.Recipe(*options, executables, **known)
        return recipe, archive.filename

    def build(self, files, **recipe):
        build_environment.build(*self.plugin(files, **recipe), self.built)
        os.chdir(self.folder)
        return next(self.built.glob("venv/lib/*/site-packages"))

    def describe(self, files):
        return build_environment.describe(*self.plugin(files))

    def test_the_interpreters_packages_can_stand_in_for_requirements(self):
        needs = "Name: aws\nVersion: 1.2\nRequires-Dist: absent==5.7.0\n"
        files = {"aws/tasks.py": "", "aws-1.2.dist-info/METADATA": needs}
        packages = self.build(files, installs=False)
        self.assertTrue((packages / "aws/tasks.py").exists())

    def test_an_interpreter_in_a_virtual_environment_shares_its_packages(self):
        outer = self.folder / "outer"
        venv.create(outer, symlinks=True)
        library = next(outer.glob("lib/*/site-packages")) / "library.py"
        library.write_text("NAME = 'shared'")
        files = {"tasks.py": "from library import NAME"}
        recipe, archive = self.plugin(files, installs=False)
        written = self.folder / "recipe.json"
        written.write_text(json.dumps(vars(recipe)))
        build = [build_environment.__file__, "build", written, archive]
        subprocess.run([outer / "bin/python", *build, self.built], check=True)
        python = self.built / "venv/bin/python"
        code = "import tasks; print(tasks.NAME)"
        said = subprocess.check_output([python, "-c", code], text=True)
        self.assertEqual(said, "shared\n")

    def test_bare_source_is_copied_under_the_name_that_is_known(self):
        packages = self.build(
            {"aws/tasks.py": "", "bin/tool": "#!/bin/sh", "bin/notes": ""},
            executables=["bin/tool"],
            name="aws-plugin",
            version="1.2",
        )
        found = importlib.metadata.distributions(path=[str(packages)])
        versions = {each.metadata["Name"]: each.version for each in found}
        self.assertEqual(versions["aws-plugin"], "1.2")
        self.assertIn("cloudify-common", versions)
        self.assertTrue((packages / "aws/tasks.py").exists())
        self.assertTrue(os.access(self.built / "venv/bin/tool", os.X_OK))
        self.assertFalse((self.built / "venv/bin/notes").exists())

    def test_a_wheel_s_programs_run_from_a_path_with_a_space(self):
        self.assertTrue((self.build(WHEEL) / "more.py").exists())
        printed = subprocess.check_output(
            [self.built / "venv/bin/check"], timeout=TIMEOUT_SECONDS
        )
        self.assertEqual(printed, b"checked\n")

    def test_a_host_gets_the_packages_and_only_the_plugin_s_programs(self):
        self.build(WHEEL)
        with zipfile.ZipFile(self.built / "packages.zip") as packed:
            names, check = packed.namelist(), packed.read("bin/check")
        self.assertIn("lib/aws/__init__.py", names)
        self.assertEqual(
            [it for it in names if it[:4] == "bin/"], ["bin/check"]
        )
        self.assertTrue(check.startswith(b"#!/usr/bin/env python3\nimport"))

    def test_it_is_built_again_only_for_another_interpreter(self):
        self.build({"first.py": ""})
        self.assertFalse(
            (self.build({"second.py": ""}) / "second.py").exists()
        )
        (self.built / "ready").unlink()
        (self.built / "ready").symlink_to(self.write("old-python"))
        packages = self.build({"second.py": ""})
        self.assertEqual(
            [it.name for it in packages.glob("*.py")], ["second.py"]
        )

    def test_a_failed_build_is_not_ready_and_leaves_no_scratch(self):
        with mock.patch("zipfile.ZipFile.write", side_effect=OSError("full")):
            self.assertRaisesRegex(OSError, "full", self.build, {"a.py": ""})
        self.assertFalse((self.built / "ready").exists())
        self.assertFalse((self.built / "scratch").exists())

    def test_a_wheel_and_a_wagon_state_what_they_are(self):
        stated = json.dumps({"package_name": "aws", "package_version": "1.2"})
        wagon = {"package.json": stated, "wheels/aws-1.2-py3-none-any.whl": ""}
        self.assertEqual(self.describe(WHEEL), Identity("aws", "1.2"))
        self.assertEqual(self.describe(wagon), Identity("aws", "1.2"))

    def test_what_pip_has_put_into_a_source_is_not_the_plugin(self):
        vendored = {**WHEEL, "aws-1.2.dist-info/INSTALLER": "pip"}
        self.assertEqual(self.describe(vendored), Identity(None, None))

    def test_pkg_info_is_the_fallback_of_a_source_distribution(self):
        sdist = {"PKG-INFO": "Name: aws\nVersion: 1.2", "aws.py": ""}
        self.assertEqual(self.describe(sdist), Identity("aws", "1.2"))
