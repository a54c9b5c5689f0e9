"""How run_plugin.py finds and calls a plugin's function."""

import zipfile

from support.operation import OperationTest

TASKS = """
def plain(port):
    ctx = port + 1
    return ctx

def named(port, *, ctx):
    return [port, ctx.instance.id]

def open_ended(**inputs):
    return {"names": sorted(inputs), "set": {1}}

def not_a_number(port):
    return [float("nan")]
"""


class PluginFunctionTest(OperationTest):
    def setUp(self):
        super().setUp()
        self.engine.inputs = {"port": 80}
        self.write("plugin/tasks.py", TASKS)

    def assert_returns(self, result, *arguments):
        done = self.run_program("run_plugin.py", *arguments)
        self.assertEqual(self.engine.results, [result], done.stderr)

    def assert_raises(self, kind, message, function):
        self.run_program("run_plugin.py", function)
        self.assertEqual(self.engine.raised, [(kind, message, None)])

    def test_a_function_that_does_not_take_ctx_gets_only_its_inputs(self):
        self.assert_returns(81, "plugin.tasks.plain")

    def test_a_function_that_names_ctx_gets_it(self):
        self.assert_returns([80, "web_1"], "plugin.tasks.named")

    def test_kwargs_get_ctx_and_a_part_that_is_not_json_becomes_text(self):
        result = {"names": ["ctx", "port"], "set": "{1}"}
        self.assert_returns(result, "plugin.tasks.open_ended")

    def test_a_result_that_json_cannot_hold_becomes_text(self):
        self.assert_returns("[nan]", "plugin.tasks.not_a_number")

    def test_a_missing_function_aborts(self):
        message = "plugin.tasks has no function 'create'"
        self.assert_raises("abort", message, "plugin.tasks.create")

    def test_a_missing_module_aborts(self):
        message = "cannot call plugin.vm.f: there is no module 'plugin.vm'"
        self.assert_raises("abort", message, "plugin.vm.f")

    def test_a_name_without_a_module_aborts(self):
        message = "'create' is not MODULE.FUNCTION"
        self.assert_raises("abort", message, "create")

    def test_a_missing_requirement_is_not_taken_for_a_missing_module(self):
        self.write("plugin/vm.py", "import plug")
        message = "ModuleNotFoundError: No module named 'plug'"
        self.assert_raises("fail", message, "plugin.vm.create")

    def test_on_a_host_packages_and_programs_come_in_a_zip(self):
        with zipfile.ZipFile(self.folder / "packages.zip", "w") as packages:
            packages.writestr(
                "lib/sent.py",
                "import os\ndef run(port): return os.popen('greet').read()",
            )
            program = zipfile.ZipInfo("bin/greet")
            program.external_attr = 0o755 << 16
            packages.writestr(program, "#!/bin/sh\necho hello")
        self.assert_returns("hello\n", "sent.run", packages.filename)
