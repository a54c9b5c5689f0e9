"""Puts a copy of the runtime on sys.path, as the engine unpacks one.

The runtime writes bytecode beside its source, and none must get into the jar.
"""

import atexit
import compileall
import os
import shutil
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path

SOURCE = (
    Path(__file__)
    .resolve()
    .parents[3]
    .joinpath("main/resources/dev/orrery/plugins/python/runtime")
)
RUNTIME = Path(tempfile.mkdtemp(prefix="orrery-runtime-"))
# Only a test that hangs ever waits this long.
TIMEOUT_SECONDS = 60

atexit.register(shutil.rmtree, RUNTIME)
shutil.copytree(SOURCE, RUNTIME, dirs_exist_ok=True)
compileall.compile_dir(RUNTIME, quiet=1)
sys.path.insert(0, str(RUNTIME))
os.environ.pop("CTX_SOCKET_URL", None)


class FolderTest(unittest.TestCase):
    """Each test has an empty folder."""

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="orrery-test-")).resolve()
        self.addCleanup(shutil.rmtree, self.folder)

    def write(self, name, content=""):
        """Writes a file in the folder. Text loses its indentation."""
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = textwrap.dedent(content).lstrip("\n").encode()
        file.write_bytes(content)
        return file

    def until_end(self, context):
        """Enters a context manager for the rest of the test."""
        value = context.__enter__()
        self.addCleanup(context.__exit__, None, None, None)
        return value
