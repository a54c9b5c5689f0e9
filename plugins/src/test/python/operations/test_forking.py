"""Which modules the fork server imports once, and which each operation."""

import os
import select
import subprocess
import venv

from support import RUNTIME, TIMEOUT_SECONDS
from support.runtime import RuntimeTest

TASKS = """
import library
{}
def run(**inputs):
    names = "tasks", "library"
    return [name for name in names if name in __import__("sys").inherited]
"""
# Notes what a forked process already has, without touching the plugin.
SITE = (
    "import os, sys; os.register_at_fork(after_in_child=lambda sys=sys:"
    " setattr(sys, 'inherited', set(sys.modules)))\n"
)


class Engine:
    def on_inputs(self):
        return {"size": 1}

    def on_get(self, path):
        return "id"

    def on_result(self, value):
        self.ending = value

    def on_raise(self, kind, message, retry_after):
        self.ending = kind, message


class ForkingTest(RuntimeTest):
    def setUp(self):
        super().setUp()
        self.connect(Engine())
        venv.create(self.folder / "venv", symlinks=True)
        self.packages = next(self.folder.glob("venv/lib/*/site-packages"))
        self.write(self.packages / "inherited.pth", SITE)
        self.write(self.packages / "library-1.dist-info/RECORD", "library.py")
        self.fifos = {}
        for name in "requests", "fork", "out", "err":
            os.mkfifo(self.folder / name)
            fifo = open(self.folder / name, "r+b", buffering=0)
            self.fifos[name] = self.until_end(fifo)

    def second_ending(self, tasks="", library=""):
        """How the second operation of a new server ends."""
        self.write(self.packages / "tasks.py", TASKS.format(tasks))
        self.write(self.packages / "library.py", library)
        command = [self.folder / "venv/bin/python", "-B"]
        command += [RUNTIME / "run_fork_server.py", self.folder / "requests"]
        environment = {**os.environ, "CTX_SOCKET_URL": ""}
        request = f"run tasks.run {self.channel.attempt}\n".encode()
        with subprocess.Popen(command, env=environment) as server:
            try:
                for _ in range(2):
                    self.fifos["requests"].write(request)
                    self.await_status()
            finally:
                server.kill()
        return self.engine.ending

    def await_status(self):
        status = self.fifos["fork"]
        self.assertTrue(select.select([status], [], [], TIMEOUT_SECONDS)[0])
        status.readline()

    def test_a_module_that_only_defines_things_is_imported_once(self):
        code = (
            "import collections, logging, os, re\n"
            "from cloudify import ctx\n"
            "from cloudify.state import ctx_parameters\n"
            "HERE = os.path.dirname(os.path.realpath(__file__))\n"
            "LOG = logging.getLogger(os.environ.get('NAME', 'tasks'))\n"
            "WORD, Pair = re.compile('a+'), collections.namedtuple('P', 'a b')"
        )
        library = "import time; STARTED = time.time(); open(__file__).close()"

        ending = self.second_ending(code, library)

        self.assertEqual(ending, ["tasks", "library"])

    def test_one_that_does_more_is_imported_anew_but_not_its_libraries(self):
        for code in (
            "from cloudify import ctx; ID = ctx.execution_id",
            "from cloudify.state import ctx_parameters as p; SIZE = p['size']",
            "from cloudify.state import ctx_parameters as p; ALL = dict(p)",
            "import os; ENVIRONMENT = os.environ.copy()",
            "import os; os.environ['MODE'] = 'own'",
            "import uuid; RUN = uuid.uuid4()",
            "import random; PORT = random.randint(1, 99)",
            "import datetime; NOW = datetime.datetime.now()",
            "import pathlib; TEXT = pathlib.Path(__file__).read_text()",
            "print('loaded')",
        ):
            with self.subTest(code):
                self.assertEqual(self.second_ending(code), ["library"])

    def test_a_library_that_holds_something_is_imported_anew(self):
        for code in (
            "from cloudify import ctx; ID = ctx.execution_id",
            "import threading; threading.Thread(target=int).start()",
            "import socket; ENDS = socket.socketpair()",
            "import tempfile; FOLDER = tempfile.TemporaryDirectory()",
        ):
            with self.subTest(code):
                self.assertEqual(self.second_ending(library=code), [])

    def test_each_operation_reports_an_import_that_fails(self):
        self.assertEqual(
            self.second_ending("import absent"),
            ("fail", "ModuleNotFoundError: No module named 'absent'"),
        )
