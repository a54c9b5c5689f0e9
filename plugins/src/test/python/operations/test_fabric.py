"""Fabric 1's calls, and how run_fabric.py finds a task."""

import base64
import io
import sys
import types
from unittest import mock

from support.operation import OperationEngine, OperationTest

from cloudify.exceptions import NonRecoverableError, RecoverableError


class FabricEngine(OperationEngine):
    """Gives the same answer to each call to the host."""

    def __init__(self):
        super().__init__()
        self.requests = []
        self.answer()

    def answer(self, stdout="", status=0, stderr=""):
        self._answer = {"status": status, "stdout": stdout, "stderr": stderr}

    def on_fabric_env(self):
        return {"user": "ops", "shell": None}

    def on_fabric_run(self, **request):
        self.requests.append(request)
        return self._answer

    on_fabric_put = on_fabric_get = on_fabric_run


class FabricApiTest(OperationTest):
    engine_type = FabricEngine

    def setUp(self):
        super().setUp()
        fabric = types.ModuleType("fabric")
        self.until_end(mock.patch.dict(sys.modules, fabric=fabric))
        layer = self.module("cloudify._fabric_1")
        layer.add_modules(self.engine.on_fabric_env())
        self.api, self.files = fabric.api, fabric.contrib.files

    def sent(self, field):
        return [request[field] for request in self.engine.requests]


class CommandTest(FabricApiTest):
    def test_a_result_is_the_output_and_says_how_the_command_ended(self):
        self.engine.answer("up\n", stderr="slow\n")
        result = self.api.run("status")
        self.assertEqual((result, result.stderr), ("up", "slow"))
        self.assertEqual((result.succeeded, result.failed), (True, False))

    def test_a_failure_raises_with_the_last_ten_lines(self):
        self.engine.answer("\n".join("abcdefghijk") + "x" * 600, status=2)
        with self.assertRaises(RecoverableError) as raised:
            self.api.run("make")
        lines = str(raised.exception).splitlines()
        self.assertEqual(lines[0], "'make' exited with status 2: b")
        self.assertEqual(lines[-1], "k" + "x" * 499 + "...")

    def test_a_failure_can_be_tolerated(self):
        self.engine.answer(status=2)
        self.assertTrue(self.api.run("make", warn_only=True).failed)
        self.assertTrue(self.api.run("make", quiet=True).failed)
        for tolerant in (self.api.warn_only, self.api.quiet):
            with tolerant():
                self.assertEqual(self.api.run("make").return_code, 2)
        with self.api.settings(ok_ret_codes=[0, 2]):
            self.assertTrue(self.api.run("make").succeeded)

    def test_folders_and_prefixes_nest_and_end(self):
        with self.api.cd("~/my app"), self.api.cd("bin"):
            with self.api.prefix(". env"):
                self.api.run("a")
            with self.api.cd("/opt"):
                self.api.run("b")
        self.api.run("c")
        self.assertEqual(
            self.sent("command"),
            ["cd ~/'my app/bin' && . env && a", "cd /opt && b", "c"],
        )

    def test_each_call_carries_the_settings_of_its_moment(self):
        self.api.env.port = 2222
        self.api.env.not_json = object()
        with self.api.shell_env(A="1"), self.api.shell_env(B="2"):
            self.api.sudo("id", user="postgres", timeout=5)
        self.api.run("id")
        first, second = self.sent("env")
        self.assertTrue(self.engine.requests[0]["sudo"])
        self.assertEqual((second["user"], second["port"]), ("ops", 2222))
        self.assertEqual(second["shell"], "/bin/bash -l -c")
        self.assertEqual(
            {
                key: first[key]
                for key in first
                if first[key] != second.get(key)
            },
            {
                "shell_env": {"A": "1", "B": "2"},
                "sudo_user": "postgres",
                "command_timeout": 5,
            },
        )

    def test_settings_are_restored_after_an_error(self):
        before = dict(self.api.env)
        with self.assertRaisesRegex(RecoverableError, "stop"):
            with self.api.settings(self.api.hide("output"), user="a", new=1):
                self.api.abort("stop")
        self.assertEqual(self.api.env, before)

    def test_only_hiding_output_makes_a_command_quiet(self):
        for level in ("running", "stdout"):
            with self.api.settings(self.api.hide(level)):
                self.api.run("id")
        self.assertEqual(self.sent("quiet"), [False, True])

    def test_local_runs_here(self):
        self.assertEqual(self.api.local("echo here", capture=True), "here")
        with self.assertRaisesRegex(RecoverableError, "status 3: no"):
            self.api.local("echo no >&2; exit 3", capture=True)
        self.assertEqual(self.engine.requests, [])

    def test_exists_goes_by_the_status_whatever_counts_as_success(self):
        self.assertTrue(self.files.exists("a b"))
        self.engine.answer(status=1)
        self.assertFalse(self.files.exists("a b"))
        with self.api.settings(ok_ret_codes=[0, 1]):
            self.assertFalse(self.files.exists("a b"))
        self.assertEqual(self.sent("command")[0], "test -e 'a b'")

    def test_what_is_unsupported_is_refused_by_name(self):
        with self.assertRaisesRegex(NonRecoverableError, "lacks 'reboot'"):
            self.api.reboot
        with self.assertRaisesRegex(NonRecoverableError, "lacks 'stdout'"):
            self.api.run("id", stdout=io.StringIO())


class TransferTest(FabricApiTest):
    def test_put_sends_each_file_of_a_pattern(self):
        self.write("b.sh", b"\0\xff").chmod(0o750)
        self.write("a.sh", b"a").chmod(0o600)
        self.engine.answer("written")
        with self.api.cd("~/app"):
            put = self.api.put(self.folder / "*.sh", "bin", False, True)
        self.assertEqual((put, put.succeeded), (["written"] * 2, True))
        self.assertEqual(self.sent("name"), ["a.sh", "b.sh"])
        self.assertEqual(self.sent("mode"), ["600", "750"])
        self.assertEqual(self.sent("target"), ["./app/bin"] * 2)
        self.assertEqual(base64.b64decode(self.sent("content")[1]), b"\0\xff")

    def test_put_sends_an_open_file_from_its_start(self):
        text = io.StringIO()
        text.write("motd")
        self.api.put(text, "/etc/motd", mode=0o644)
        self.assertEqual(base64.b64decode(self.sent("content")[0]), b"motd")
        self.assertEqual(self.sent("mode"), ["644"])

    def test_put_refuses_a_folder_and_a_missing_file(self):
        with self.assertRaisesRegex(NonRecoverableError, "put sends files"):
            self.api.put(str(self.folder))
        with self.assertRaisesRegex(FileNotFoundError, "absent"):
            self.api.put(str(self.folder / "absent"))

    def test_get_writes_into_a_folder_or_an_open_file(self):
        self.engine.answer(" 00 ff\n 0a\n")
        got = self.api.get("/var/app.log", str(self.folder))
        self.assertEqual(got, [str(self.folder / "app.log")])
        self.assertEqual((self.folder / "app.log").read_bytes(), b"\0\xff\n")
        buffer = io.BytesIO()
        self.api.get("/var/app.log", buffer)
        self.assertEqual(buffer.getvalue(), b"\0\xff\n")

    def test_a_failed_transfer_raises(self):
        self.engine.answer(status=1, stderr="denied")
        with self.assertRaisesRegex(RecoverableError, "get a.*denied"):
            self.api.get("a", io.BytesIO())
        with self.assertRaisesRegex(RecoverableError, "put file.*denied"):
            self.api.put(io.BytesIO(), "a")

    def test_a_tolerated_failure_of_get_leaves_the_local_file_alone(self):
        backup = self.write("backup", b"yesterday")
        self.engine.answer(status=1, stderr="no such file")
        with self.api.warn_only():
            got = self.api.get("dump", str(backup))
        self.assertEqual(backup.read_bytes(), b"yesterday")
        self.assertEqual(
            (got, got.failed, got.succeeded), ([], ["dump"], False)
        )

    def test_a_tolerated_failure_of_put_is_reported(self):
        file = str(self.write("a"))
        self.engine.answer(status=1, stderr="denied")
        with self.api.warn_only():
            put = self.api.put(file, "/etc")
        self.assertEqual((put, put.failed, put.succeeded), ([], [file], False))

    def test_ok_ret_codes_do_not_make_a_failed_transfer_a_success(self):
        self.engine.answer(status=1)
        with self.api.settings(ok_ret_codes=[0, 1]):
            self.assertRaises(
                RecoverableError, self.api.get, "a", io.BytesIO()
            )


class TaskTest(OperationTest):
    engine_type = FabricEngine

    def test_a_task_of_a_file_gets_its_properties(self):
        self.engine.inputs = {"task_properties": {"unit": "nginx"}}
        self.engine.answer("active")
        tasks = self.write(
            "tasks.py",
            """
            from fabric.api import env, run, task

            @task
            def check(unit):
                return [env.user, run("status " + unit)]
            """,
        )
        done = self.run_program("run_fabric.py", "check", tasks)
        self.assertEqual(self.engine.results, [["ops", "active"]], done.stderr)
        self.assertEqual(self.engine.requests[0]["command"], "status nginx")

    def test_a_task_s_modules_may_be_files_of_the_blueprint(self):
        self.engine.resources = {
            "ops/web.py": b"from lib.names import WEB\ndef name(): return WEB",
            "lib/__init__.py": b"",
            "lib/names.py": b"WEB = 'nginx'",
        }
        done = self.run_program("run_fabric.py", "ops.web.name", "")
        self.assertEqual(self.engine.results, ["nginx"], done.stderr)

    def test_fabric_2_s_names_say_that_they_need_the_package(self):
        tasks = self.write("tasks.py", "from fabric2 import Connection")
        self.run_program("run_fabric.py", "check", tasks)
        [(kind, message, _)] = self.engine.raised
        self.assertEqual(kind, "abort")
        self.assertIn("fabric.Connection needs the fabric package", message)
