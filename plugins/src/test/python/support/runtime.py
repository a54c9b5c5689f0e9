"""Runs the runtime against a test's engine, here or in a process."""

import importlib
import os
import subprocess
import sys
from unittest import mock

from support import RUNTIME, TIMEOUT_SECONDS, FolderTest
from support.channel import Channel

OWN = ("cloudify", "script_runner")
# These hold no state, and tests import them once.
KEPT = ("cloudify.exceptions", "cloudify_rest_client.exceptions")


class RuntimeTest(FolderTest):
    """Each test has its own engine, and imports the package afresh."""

    def connect(self, engine):
        self.engine = engine
        self.channel = self.until_end(Channel(self.folder, engine))
        self.until_end(
            mock.patch.dict(os.environ, CTX_SOCKET_URL=self.channel.url)
        )
        # In this process, changes are sent only when the test has them sent.
        self.until_end(mock.patch("_thread.start_new_thread"))
        for name in list(sys.modules):
            if name.startswith(OWN) and name not in KEPT:
                del sys.modules[name]

    def module(self, name):
        return importlib.import_module(name)

    def start(self, program, *arguments):
        """Starts one of the runtime's programs, with no site packages."""
        process = subprocess.Popen(
            [sys.executable, "-S", "-u", "-X", "utf8"]
            + [RUNTIME / program, *arguments],
            cwd=self.folder,
            env={**os.environ, "PYTHONPATH": str(self.folder)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        self.until_end(process)
        self.addCleanup(process.kill)
        return process

    def run_program(self, program, *arguments):
        process = self.start(program, *arguments)
        out, err = process.communicate(timeout=TIMEOUT_SECONDS)
        return subprocess.CompletedProcess(
            process.args, process.returncode, out, err
        )
