"""What is read from pyproject.toml, setup.cfg and setup.py."""

import os

from support import FolderTest

from plugin_build import BuildError, plain_project
from plugin_build.project import Project


class ProjectTest(FolderTest):
    def setUp(self):
        super().setUp()
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)

    def project(self):
        return Project(self.folder, self.folder)

    def read(self, name, content):
        self.write(name, content)
        project = self.project()
        if not project.readable:
            self.skipTest("this Python has no TOML reader")
        return plain_project.read(project)


class PyprojectTest(ProjectTest):
    TABLE = '[project]\nname = "aws"\n'

    def test_the_project_table(self):
        plain = self.read(
            "pyproject.toml",
            "\ufeff"
            + self.TABLE
            + 'version = "1.2"\ndependencies = ["boto3"]\n'
            'scripts = {aws-check = "aws.cli:main"}',
        )
        self.assertEqual((plain.name, plain.version), ("aws", "1.2"))
        self.assertEqual(
            (plain.requirements, plain.complete), (["boto3"], True)
        )
        self.assertEqual(
            plain.entry_points, "[console_scripts]\naws-check = aws.cli:main"
        )

    def test_it_is_incomplete_where_the_backend_may_add_something(self):
        for more in (
            'dynamic = ["version"]',
            "[tool.setuptools]",
            '[build-system]\nbuild-backend = "maturin"',
            '[build-system]\nbuild-backend = "hatchling.build"\n[tool.hatch]',
        ):
            plain = self.read("pyproject.toml", self.TABLE + more)
            self.assertFalse(plain.complete, more)

    def test_it_is_not_plain_where_only_the_backend_knows_its_needs(self):
        for text in (
            self.TABLE + 'dynamic = ["dependencies"]',
            "[tool.poetry]",
        ):
            self.assertIsNone(self.read("pyproject.toml", text), text)

    def test_a_syntax_error_names_the_file_and_line(self):
        with self.assertRaisesRegex(BuildError, "^pyproject.toml: .*line 3"):
            self.read("pyproject.toml", self.TABLE + "version = 1.2.3\n")


class SetupCfgTest(ProjectTest):
    def test_metadata_and_options(self):
        plain = self.read(
            "setup.cfg",
            """
            [metadata]
            name = aws
            version = 1.2
            description = 100% plain
            [options]
            packages = find:
            package_dir =
                = lib
            install_requires =
                boto3>=1  # the client
                six
            [options.entry_points]
            console_scripts =
                check = aws:main
            """,
        )
        self.assertEqual((plain.name, plain.version), ("aws", "1.2"))
        self.assertEqual((plain.root, plain.complete), ("lib", True))
        self.assertEqual(plain.requirements, ["boto3>=1", "six"])
        self.assertEqual(
            plain.entry_points, "[console_scripts]\ncheck = aws:main"
        )

    def test_a_computed_version_is_unknown(self):
        plain = self.read("setup.cfg", "[metadata]\nversion = attr: aws.V")
        self.assertEqual((plain.version, plain.complete), (None, False))

    def test_it_is_not_plain_with_computed_needs_or_a_moved_package(self):
        for option in (
            "install_requires = file: r.txt",
            "package_dir = a = b",
        ):
            self.assertIsNone(self.read("setup.cfg", "[options]\n" + option))

    def test_a_file_that_cannot_be_read_is_named(self):
        for content in (b"name = aws", b"[metadata]\nauthor = Ren\xe9"):
            with self.assertRaisesRegex(BuildError, "^setup.cfg: "):
                self.read("setup.cfg", content)


class SetupPyTest(ProjectTest):
    def test_it_runs_without_setuptools_and_may_import_cloudify(self):
        self.write("aws/__init__.py", "from cloudify import ctx\nV = '1.2'")
        self.write("setup.cfg", "[metadata]\nname = aws\nversion = 0")
        plain = self.read(
            "setup.py",
            """
            from setuptools import find_packages, setup
            import aws
            setup(
                version=aws.V,
                packages=find_packages(),
                setup_requires=["pytest-runner"],
                install_requires="boto3\\nsix",
                extras_require={":os_name == 'nt'": ["wmi"], "test": ["mock"]},
            )
            """,
        )
        self.assertEqual((plain.name, plain.version), ("aws", "1.2"))
        self.assertEqual(
            plain.requirements, ["boto3", "six", "wmi; os_name == 'nt'"]
        )
        self.assertTrue(plain.complete)

    def test_an_error_names_its_line(self):
        with self.assertRaisesRegex(BuildError, "^setup.py, line 2: .*README"):
            self.read("setup.py", "import os\nopen('README')")

    def test_python_2_is_named(self):
        with self.assertRaisesRegex(BuildError, "not Python 3, line 1"):
            self.read("setup.py", "print 'building'")


class FilesTest(ProjectTest):
    def test_src_is_the_root_if_it_has_python_and_none_is_stated(self):
        self.write("src/main.c")
        self.assertEqual(self.project().roots(None)[0], self.folder)
        self.write("src/aws/__init__.py")
        self.assertEqual(self.project().roots(None)[0], self.folder / "src")
        self.assertEqual(self.project().roots(".")[0], self.folder)

    def test_a_copy_adds_only_what_is_missing_and_not_taken(self):
        for name in "setup.py aws/a.py aws/b.txt six.py".split():
            self.write(name, "source")
        self.write("build/lib/stale.py")
        self.write("aws.egg-info/PKG-INFO")
        project = self.project()
        built, target = (
            self.write("out/aws/a.py", "built"),
            self.folder / "out",
        )
        project.copy([self.folder], target, taken={"six"})
        self.assertCountEqual(
            [str(each.relative_to(target)) for each in target.rglob("*.*")],
            ["setup.py", "aws/a.py", "aws/b.txt"],
        )
        self.assertEqual(built.read_text(), "built")
