"""Cloudify's own packages are left out of what pip is asked for."""

from importlib.metadata import PathDistribution

from support import FolderTest

from plugin_build import requirements


class RequirementsTest(FolderTest):
    def filtered(self, content):
        file = self.write("requirements.txt", content)
        requirements.drop_provided_from([file.name], self.folder)
        return file.read_bytes()

    def test_a_provided_package_is_known_in_any_spelling(self):
        for line in (
            "cloudify-common",
            "  Cloudify_Common>=4.5",
            "cloudify.common[dispatcher]==6.4",
            "cloudify-rest-client @ file:///client.zip",
            "fusion-common; python_version > '3'",
            "cloudify_types@git+https://host/manager.git@6#egg=cloudify-types",
            "git+https://host/all.git@6#egg=cloudify-types&subdirectory=t",
            "git+ssh://git@host/makers/cloudify-common.git@release/7",
            "https://host/makers/cloudify-common/archive/master.zip",
            "wheels/cloudify_common-7.0.3-py3-none-any.whl",
            "-e fusion-agent",
            "--editable=${HOME}/fusion-manager/mgmtworker",
        ):
            self.assertTrue(requirements.is_provided(line), line)
        for line in (
            "cloudify-common-extras",
            "# cloudify-common",
            "",
            "-f wheels/cloudify-common",
            "git+https://host/cloudify-common/tools.git",
            "git+https://host/cloudify-manager.git#egg=other",
        ):
            self.assertFalse(requirements.is_provided(line), line)

    def test_arguments_lose_provided_packages_and_keep_their_options(self):
        arguments = ["--pre", "cloudify-common<7", "-e", "fusion-agent", "a"]
        self.assertEqual(
            requirements.without_provided([*arguments, "-f", "fusion-agent"]),
            ["--pre", "a", "-f", "fusion-agent"],
        )

    def test_a_package_needs_neither_provided_ones_nor_its_extras(self):
        self.write(
            "METADATA",
            """
            Name: plugin
            Requires-Dist: cloudify-common>=4.5
            Requires-Dist: boto3
            Requires-Dist: pytest; extra == "test"
            Requires-Dist: tomli; python_version < "3.11"
            """,
        )
        self.assertEqual(
            requirements.needed_by(PathDistribution(self.folder)),
            ["boto3", 'tomli; python_version < "3.11"'],
        )

    def test_files_are_found_in_each_form_of_the_option(self):
        arguments = ["-r", "a b.txt", "-rc", "--pre", "--requirement=d"]
        arguments += ["--requirement", "e", "-c", "constraints"]
        self.assertEqual(
            requirements.files_in(arguments), ["a b.txt", "c", "d", "e"]
        )

    def test_a_line_is_dropped_with_its_continuations(self):
        for end in (b"\n", b"\r\n"):
            lines = [b"a", b"cloudify-common \\", b" --hash=sha256:0", b"b"]
            self.assertEqual(self.filtered(end.join(lines)), b"a\nb")

    def test_a_comment_in_another_encoding_stays(self):
        self.assertEqual(self.filtered(b"a # caf\xe9"), b"a # caf\xe9")

    def test_a_byte_order_mark_hides_no_line(self):
        self.assertEqual(self.filtered("\ufeffcloudify-common\na"), b"a")
        inner = self.write("inner.txt", "cloudify-common\nb")
        self.filtered("\ufeff-r inner.txt")
        self.assertEqual(inner.read_text(), "b")

    def test_included_files_are_filtered_even_in_a_cycle(self):
        inner = self.write(
            "more/b.txt", "cloudify-common\n-r ../requirements.txt"
        )
        self.filtered("-r more/b.txt # base\n-r absent.txt")
        self.assertEqual(inner.read_text(), "-r ../requirements.txt")

    def test_a_file_outside_the_plugin_is_left_alone(self):
        outside = self.write("outside.txt", "cloudify-common")
        self.write("plugin/a.txt", "-r ../outside.txt")
        requirements.drop_provided_from(["a.txt"], self.folder / "plugin")
        self.assertEqual(outside.read_text(), "cloudify-common")
