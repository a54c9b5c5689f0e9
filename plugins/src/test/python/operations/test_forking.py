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
def draw(**inputs):
    return [library.FREE.random(), library.FIXED.random()]
def traced(**inputs):
    return TRACED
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
        return self.endings(tasks, library)[1]

    def endings(self, tasks, library, task="run", times=2, before=""):
        """How the first operations of a new server end."""
        self.write(self.packages / "tasks.py", before + TASKS.format(tasks))
        self.write(self.packages / "library.py", library)
        command = [self.folder / "venv/bin/python", "-B"]
        command += [RUNTIME / "run_fork_server.py", self.folder / "requests"]
        environment = {**os.environ, "CTX_SOCKET_URL": ""}
        request = f"run tasks.{task} {self.channel.attempt}\n".encode()
        endings = []
        with subprocess.Popen(command, env=environment) as server:
            try:
                for _ in range(times):
                    self.fifos["requests"].write(request)
                    self.await_status()
                    endings.append(self.engine.ending)
            finally:
                server.kill()
        return endings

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
            "import mmap; MEMORY = mmap.mmap(-1, 8)",
            "import multiprocessing; LOCK = multiprocessing.Lock()",
            "import tempfile; FOLDER = tempfile.TemporaryDirectory()",
        ):
            with self.subTest(code):
                self.assertEqual(self.second_ending(library=code), [])

    def test_a_library_that_the_plugin_configures_is_imported_anew(self):
        for code in (
            "import os; os.environ['MODE'] = 'own'",
            "import os; os.chdir('/')",
            "import sys; sys.path.insert(0, '/absent')",
        ):
            with self.subTest(code):
                endings = self.endings("print()", "", before=code)
                self.assertEqual(endings[1], [])

    def test_a_fallback_package_is_there_for_the_server_too(self):
        ending = self.second_ending("import proxy_tools")

        self.assertEqual(ending, ["tasks", "library"])

    def test_only_the_first_operation_watches_an_import(self):
        code = "import sys; TRACED = bool(sys.gettrace()); print()"

        self.assertEqual(self.endings(code, "", "traced"), [True, False])

    def test_a_librarys_generator_is_seeded_anew_unless_it_has_a_seed(self):
        library = "from random import Random as R; FREE, FIXED = R(), R(1)"

        free, fixed = zip(*self.endings("", library, "draw", times=3))

        self.assertEqual((len(set(free)), len(set(fixed))), (3, 1))

    def test_each_operation_reports_an_import_that_fails(self):
        self.assertEqual(
            self.second_ending("import absent"),
            ("fail", "ModuleNotFoundError: No module named 'absent'"),
        )
