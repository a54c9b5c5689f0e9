"""Which of a wagon's wheels are handed to pip."""

import contextlib
import importlib.util
import io
import json
import sys
import unittest
import zipfile
from unittest import mock

from support import FolderTest

from plugin_build import BuildError, wagon
from plugin_build.environment import Environment

THIS_PYTHON = "py{}{}-none-any".format(*sys.version_info)


@unittest.skipUnless(importlib.util.find_spec("pip"), "pip is not installed")
class WagonTest(FolderTest):
    def setUp(self):
        super().setUp()
        self.write("package.json", json.dumps({"package_name": "my-plugin"}))
        self.until_end(mock.patch("sys.path", list(sys.path)))
        self.warnings = self.until_end(
            contextlib.redirect_stderr(io.StringIO())
        )

    def wheel(self, stem, *needs, tag="py3-none-any", python=""):
        lines = [
            "Version: " + stem.split("-")[1],
            "Requires-Python: " + python,
        ]
        lines += ["Requires-Dist: " + each for each in needs]
        with zipfile.ZipFile(
            self.write(f"wheels/{stem}-{tag}.whl"), "w"
        ) as file:
            file.writestr(f"{stem}.dist-info/METADATA", "\n".join(lines))

    def install(self):
        """Stops short of pip, which takes seconds to set up."""
        environment = mock.Mock(Environment, packages=self.folder)
        wagon.install(self.folder, environment)
        no_index, no_deps, *files = environment.pip_install.call_args.args
        self.assertEqual((no_index, no_deps), ("--no-index", "--no-deps"))
        return [each.stem.replace("-py3-none-any", "") for each in files]

    def test_the_newest_version_wins_and_then_the_most_specific_tag(self):
        self.wheel("my_plugin-1.9", tag=THIS_PYTHON)
        self.wheel("my_plugin-1.10")
        self.assertEqual(self.install(), ["my_plugin-1.10"])
        self.wheel("my_plugin-1.10", tag=THIS_PYTHON)
        self.assertEqual(self.install(), ["my_plugin-1.10-" + THIS_PYTHON])

    def test_wheels_for_other_pythons_are_passed_over(self):
        self.wheel("my_plugin-1", python="a misspelt range")
        self.wheel("my_plugin-2", python="<3")
        self.wheel("my_plugin-3", tag="py2-none-any")
        self.wheel("enum34-1", tag="py2-none-any")
        self.assertEqual(self.install(), ["my_plugin-1"])

    def test_cloudify_s_own_packages_are_neither_installed_nor_missed(self):
        self.wheel(
            "my_plugin-1", "cloudify-common==4.5", "cloudify-rest-client"
        )
        self.wheel("cloudify_common-6.4")
        self.assertEqual(self.install(), ["my_plugin-1"])
        self.assertEqual(self.warnings.getvalue(), "")

    def test_requirements_rule_out_versions_at_any_depth(self):
        self.wheel("my_plugin-1", "a[tls]<2")
        self.wheel("a-1", "b<2; extra == 'tls'", "b>5; extra == 'test'")
        self.wheel("a-2", "b>=2")
        self.wheel("b-1", "a")
        self.wheel("b-2")
        self.assertEqual(self.install(), ["a-1", "b-1", "my_plugin-1"])

    def test_an_absent_requirement_is_a_warning(self):
        self.wheel("my_plugin-1", "six", "setuptools", "wmi; os_name == 'nt'")
        self.assertEqual(self.install(), ["my_plugin-1"])
        self.assertEqual(
            self.warnings.getvalue(),
            "orrery-warning: the wagon lacks the requirements six\n",
        )

    def test_a_requirement_with_no_compatible_wheel_is_an_error(self):
        self.wheel("my_plugin-1", "lxml>=4")
        self.wheel("lxml-4", tag="cp27-cp27mu-linux_x86_64")
        self.assertRaisesRegex(BuildError, "no wheel of lxml>=4", self.install)

    def test_a_wagon_for_python_2_is_an_error(self):
        (self.folder / "package.json").unlink()
        self.wheel("my_plugin-1", tag="py2-none-any")
        self.assertRaisesRegex(
            BuildError, "of the plugin that fits", self.install
        )

    def test_a_damaged_wheel_is_named(self):
        file = self.write("wheels/a-1-py3-none-any.whl", "cut short")
        self.assertRaisesRegex(BuildError, file.name, self.install)
        zipfile.ZipFile(file, "w").close()
        self.assertRaisesRegex(BuildError, file.name, self.install)

    def test_a_damaged_package_json_is_named(self):
        for content in ("{", "[]"):
            self.write("package.json", content)
            self.assertRaisesRegex(BuildError, "package.json", self.install)
