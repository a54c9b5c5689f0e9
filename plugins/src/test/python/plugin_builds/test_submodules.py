"""A checkout may lack the files of its git submodules."""

import contextlib
import io
import runpy

from support import FolderTest

from plugin_build import submodules


class SubmodulesTest(FolderTest):
    def test_listed_code_of_an_absent_submodule_says_what_to_do(self):
        self.write(".gitmodules", "path = acme/gone\npath = acme/here\n")
        self.write("acme/here/other.py", "")
        listed = ["gone/tool.py", "gone/*.py", "here/tool.py", "typo.py"]
        packages = self.folder / "packages"
        with contextlib.redirect_stderr(io.StringIO()) as warned:
            submodules.stand_in(self.folder, {"acme": listed}, packages)
        tool = packages / "acme/gone/tool.py"
        self.assertEqual(list(packages.rglob("*.py")), [tool])
        self.assertIn("lacks acme/gone/tool.py", warned.getvalue())
        with self.assertRaisesRegex(RuntimeError, "git submodule update"):
            runpy.run_path(str(tool))
