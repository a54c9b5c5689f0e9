"""What run_workflow.py tells the engine, and how a script is replayed."""

from unittest import mock

from support.channel import Ended
from support.workflow import WorkflowTest

PRELUDE = """
from cloudify.workflows import ctx

def task(name):
    web = ctx.get_node_instance("web_1")
    return web.execute_operation("life.run", kwargs={"name": name})
"""


class EndingTest(WorkflowTest):
    def run_script(self, *lines):
        script = self.write("flow.py", PRELUDE + "\n".join(lines))
        return self.run_program("run_workflow.py", script)

    def assert_ending(self, **fields):
        ending = self.engine.ending
        self.assertEqual({name: ending[name] for name in fields}, fields)

    def test_tasks_that_nobody_waited_for_run_even_after_exit_0(self):
        self.run_script("task('a')", "raise SystemExit(0)")
        self.assertEqual((self.engine.ran, self.engine.ending), ([["a"]], {}))

    def test_a_failed_task_that_nobody_waited_for_fails_the_workflow(self):
        self.engine.failures["a"] = 1
        self.run_script("task('a')")
        self.assert_ending(error="a failed", failure=0, unchanged=True)

    def test_an_error_in_the_clean_up_names_the_first_failure(self):
        self.engine.failures.update("ab")
        self.run_script("try: task('a').get()", "finally: task('b').get()")
        self.assert_ending(error="b failed", failure=0, unchanged=False)

    def test_an_error_is_reported_after_the_tasks_made_before_it(self):
        self.run_script("task('a')", "{}['port']")
        self.assert_ending(error="KeyError: 'port'", failure=None)
        self.assertEqual(self.engine.ending["traceback"].count('File "'), 1)
        self.assertEqual(self.engine.ran, [["a"]])

    def test_exit_with_a_status_is_a_failure(self):
        self.run_script("raise SystemExit(2)")
        self.assert_ending(error="the script called exit(2)")

    def test_an_uncaught_cancel(self):
        self.engine.cancelled = True
        self.run_script("task('a').get()")
        self.assert_ending(error="the script raised ExecutionCancelled")

    def test_unfinished_work_is_warned_of(self):
        self.run_script(
            "ctx.deployment.start_modification({'web': {'instances': 3}})",
            "ctx.graph_mode().add_task(task('a'))",
        )
        graph, modification = (text for _, text in self.engine.logged)
        self.assertIn("was not executed", graph)
        self.assertIn("neither finished nor rolled back", modification)
        self.assertEqual((self.engine.ran, self.engine.ending), ([], {}))

    def test_a_started_task_that_its_graph_has_run_is_not_waited_for(self):
        self.run_script(
            "graph, a = ctx.graph_mode(), task('a')",
            "graph.add_task(a), a.apply_async(), graph.execute()",
        )
        self.assertEqual((self.engine.ran, self.engine.ending), ([["a"]], {}))

    def test_a_script_does_not_clean_up_when_the_engine_stops(self):
        self.engine.on_run = mock.Mock(side_effect=Ended)
        done = self.run_script(
            "try: task('a').get()", "finally: print('undo')"
        )
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertIsNone(self.engine.ending)

    def test_a_replay_is_silent_until_its_last_journaled_phase(self):
        self.engine.journaled_phases = 2
        done = self.run_script(
            "import sys",
            "for name in 'abc':",
            "    print(name), print(name, file=sys.stderr)",
            "    ctx.logger.info(name)",
            "    task(name).get()",
        )
        self.assertEqual((done.stdout, done.stderr), ("c\n", "c\n"))
        self.assertEqual(self.engine.logged, [("info", "c")])

    def test_a_plugin_s_function_gets_ctx_and_the_parameters(self):
        self.engine.parameters = {"to": "/b"}
        self.write(
            "flows.py", "def backup(ctx, to): print(ctx.workflow_id, to)"
        )
        done = self.run_program(
            "run_workflow.py", "--function", "flows.backup"
        )
        self.assertEqual(
            (done.stdout, self.engine.ending), ("backup /b\n", {})
        )

    def test_a_download_without_a_target_lasts_until_the_script_ends(self):
        done = self.run_script(
            "print(open(ctx.download_resource('files/motd')).read())"
        )
        self.assertEqual(done.stdout, "hello\n")
        self.assertEqual(list(self.folder.rglob("motd")), [])
