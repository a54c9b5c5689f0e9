"""What the engine learns when a script returns, raises or is stopped."""

import signal

from support import TIMEOUT_SECONDS
from support.operation import OperationTest

SETS_A_PROPERTY = """
from cloudify import ctx
from cloudify.exceptions import *
ctx.instance.runtime_properties["id"] = 7
"""


class EndingTest(OperationTest):
    def end_with(self, lines):
        """However the script ends, what it has written must be kept."""
        done = self.run_script(SETS_A_PROPERTY + lines)
        self.assertEqual(self.engine.properties, {"id": 7}, done.stderr)
        return done

    def test_a_script_is_the_main_module_and_sees_only_its_own_inputs(self):
        self.engine.inputs = {"script_path": "op.py", "process": {}, "a": 1}
        done = self.end_with(
            "import sys, cloudify.state\n"
            "print(__name__, sys.argv == [__file__])\n"
            "print(cloudify.state.ctx_parameters)"
        )
        self.assertEqual(done.stdout, "__main__ True\n{'a': 1}\n")
        self.assertEqual((done.returncode, self.engine.raised), (0, []))

    def test_exit_keeps_its_status(self):
        done = self.end_with("raise SystemExit(3)")
        self.assertEqual((done.returncode, self.engine.raised), (3, []))

    def test_a_non_recoverable_error_aborts(self):
        self.end_with("raise NonRecoverableError()")
        self.assertEqual(
            self.engine.raised, [("abort", "NonRecoverableError", None)]
        )

    def test_a_recoverable_error_fails_with_its_interval(self):
        self.end_with("raise RecoverableError('busy', retry_after=2.5)")
        self.assertEqual(self.engine.raised, [("fail", "busy", 2.5)])

    def test_a_retry_prints_no_traceback(self):
        done = self.end_with("raise OperationRetry('booting', 9)")
        self.assertEqual(self.engine.raised, [("retry", "booting", 9)])
        self.assertEqual(done.stderr, "")

    def test_any_other_error_fails_and_shows_only_the_script_s_frames(self):
        done = self.end_with("{}['port']")
        self.assertEqual(
            self.engine.raised, [("fail", "KeyError: 'port'", None)]
        )
        self.assertEqual(done.returncode, 1)
        self.assertEqual(done.stderr.count('File "'), 1)
        self.assertIn('op.py", line 4', done.stderr)

    def test_a_property_that_cannot_be_stored_aborts(self):
        self.end_with("ctx.instance.runtime_properties['s'] = {1}")
        [(kind, message, _)] = self.engine.raised
        self.assertEqual(kind, "abort")
        self.assertIn("'s' is not stored", message)

    def test_sigterm_sends_the_changes_and_still_ends_the_script(self):
        done = self.end_with("import os\nos.kill(os.getpid(), 15)\ninput()")
        self.assertEqual(done.returncode, -signal.SIGTERM)

    def test_a_forked_child_sends_nothing(self):
        done = self.end_with(
            "import os\n"
            "if os.fork():\n"
            "    os.wait()\n"
            "else:\n"
            "    ctx.instance.runtime_properties['child'] = 1"
        )
        self.assertEqual((done.returncode, self.engine.raised), (0, []))

    def test_changes_are_sent_while_the_script_is_blocked(self):
        self.start(
            "run_script.py", self.write("op.py", SETS_A_PROPERTY + "input()")
        )
        self.assertTrue(self.engine.written.wait(TIMEOUT_SECONDS))
        self.assertEqual(self.engine.properties, {"id": 7})


class LoadErrorTest(OperationTest):
    def assert_ends(self, script, kind, message):
        self.run_script(script)
        [raised] = self.engine.raised
        self.assertEqual(raised[0], kind)
        self.assertRegex(raised[1], message)

    def test_a_syntax_error_aborts_with_its_line(self):
        self.assert_ends("a = 1\nif a\n", "abort", "^op.py, line 2: .*: if a$")

    def test_python_2_syntax_is_called_that(self):
        self.assert_ends("print 'a'", "abort", "^op.py is Python 2.*line 1")

    def test_a_python_2_module_is_called_that(self):
        self.assert_ends(
            "import urllib2", "abort", "^op.py is Python 2.*urllib2"
        )

    def test_a_module_that_the_cloudify_package_lacks_aborts(self):
        self.assert_ends(
            "import cloudify.mocks", "abort", "lacks.*cloudify.mocks"
        )

    def test_another_missing_module_may_yet_be_installed(self):
        self.assert_ends("import absent", "fail", "^ModuleNotFoundError")

    def test_a_syntax_error_in_data_is_an_ordinary_failure(self):
        self.assert_ends("eval('print 1')", "fail", "^SyntaxError")
