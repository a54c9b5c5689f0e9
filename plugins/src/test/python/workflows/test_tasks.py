"""Tasks outside a graph, and what handlers make of a task's end."""

from unittest import mock

from support.workflow import WorkflowTest

from cloudify.exceptions import NonRecoverableError, WorkflowFailed


class WaitingTest(WorkflowTest):
    def test_the_first_get_runs_all_tasks_so_far_as_one_phase(self):
        a, b = self.task("a"), self.task("b")
        self.assertEqual((a.get_state(), self.engine.ran), ("pending", []))
        self.assertEqual(
            (b.get(), a.get(), a.async_result.get()), tuple("baa")
        )
        self.assertEqual(
            (a.get_state(), self.engine.ran), ("succeeded", [["a", "b"]])
        )

    def test_a_failure_is_raised_by_its_own_task_as_both_types(self):
        self.engine.failures["a"] = 1
        a, b = self.task("a"), self.task("b")
        self.assertEqual(b.get(), "b")
        self.assertRaisesRegex(WorkflowFailed, "^a failed$", a.get)
        self.assertRaisesRegex(NonRecoverableError, "^a failed$", a.get)
        self.assertEqual(self.engine.ran, [["a", "b"]])

    def test_a_resume_runs_the_failed_task_again(self):
        self.engine.failures["a"] = self.engine.resumes = 1
        self.assertEqual(self.task("a").get(), "a")
        self.assertEqual(self.engine.ran, [["a"], ["a"]])

    def test_a_cancel_is_raised_by_a_wait(self):
        api = self.module("cloudify.workflows.api")
        self.assertFalse(api.has_cancel_request())
        self.engine.cancelled = True
        self.assertTrue(api.has_cancel_request())
        self.assertRaises(api.ExecutionCancelled, self.task("a").get)

    def test_zero_retries_need_no_handler(self):
        task = self.task("a")
        task.total_retries = 0
        task.get()
        self.assertFalse(self.engine.requests[0]["retried"])

    def test_other_retry_settings_need_a_handler(self):
        task = self.task("a")
        task.total_retries = 7
        self.assertRaisesRegex(NonRecoverableError, "need a handler", task.get)


class HandlerTest(WorkflowTest):
    def setUp(self):
        super().setUp()
        self.answers = self.module("cloudify.workflows.tasks").HandlerResult
        self.graph = self.ctx.graph_mode()
        self.a = self.task("a")
        self.graph.sequence().add(self.a, self.task("b"))

    def fail_a(self, times, answer):
        self.engine.failures["a"] = times
        self.a.on_failure = lambda task: answer

    def test_ignore_lets_the_graph_go_on(self):
        self.fail_a(1, self.answers.ignore())
        self.graph.execute()
        self.assertEqual(self.engine.ran, [["a"], ["b"]])
        self.assertEqual(self.a.get_state(), "failed")

    def test_fail_stops_the_graph(self):
        self.fail_a(1, self.answers.fail())
        self.assertRaisesRegex(WorkflowFailed, "a failed", self.graph.execute)
        self.assertEqual(self.engine.ran, [["a"]])

    def test_a_handler_takes_the_place_of_the_engine_s_retries(self):
        self.fail_a(2, self.answers.retry())
        self.graph.execute()
        self.assertEqual(self.engine.ran, [["a"], ["a"], ["a", "b"]])
        self.assertEqual(self.a.current_retries, 2)
        self.assertFalse(self.engine.requests[0]["retried"])

    def test_total_retries_bound_a_handler(self):
        self.fail_a(9, self.answers.retry())
        self.assertRaises(WorkflowFailed, self.graph.execute)
        self.assertEqual(self.engine.ran, [["a"]] * 3)

    def test_a_handler_may_ignore_the_bound(self):
        self.fail_a(5, self.answers.retry(ignore_total_retries=True))
        self.graph.execute()
        self.assertEqual(self.a.current_retries, 5)

    def test_minus_one_is_no_bound(self):
        self.a.total_retries = -1
        self.fail_a(5, self.answers.retry())
        self.graph.execute()
        self.assertEqual(self.a.current_retries, 5)

    def test_a_retry_waits_for_the_handler_s_interval_or_the_task_s(self):
        self.engine.failures["a"] = 2
        self.a.retry_interval = 30
        self.a.on_failure = mock.Mock(
            side_effect=[
                self.answers.retry(retry_after=7),
                self.answers.retry(),
            ]
        )
        with mock.patch("time.sleep") as sleep:
            self.graph.execute()
        self.assertEqual(
            [it.args[0] for it in sleep.call_args_list], [0, 7, 30]
        )

    def test_on_success_can_poll_before_what_follows_runs(self):
        self.a.on_success = lambda task: (
            self.answers.cont()
            if task.current_retries
            else self.answers.retry()
        )
        self.graph.execute()
        self.assertEqual(self.engine.ran, [["a"], ["a"], ["b"]])

    def test_on_success_can_fail_the_task(self):
        self.a.on_success = lambda task: self.answers.fail()
        self.assertRaisesRegex(
            WorkflowFailed, "on_success", self.graph.execute
        )
        self.assertEqual(self.engine.ran, [["a"]])

    def test_a_handler_must_give_a_handler_result(self):
        self.fail_a(1, None)
        with self.assertRaisesRegex(NonRecoverableError, "gave None, not a"):
            self.graph.execute()


class LocalTaskTest(WorkflowTest):
    def failing(self, *errors):
        self.calls = []

        def function(word="done"):
            self.calls.append(word)
            if len(self.calls) <= len(errors):
                raise errors[len(self.calls) - 1]
            return word

        return function

    def test_it_is_retried_until_it_gives_its_result(self):
        function = self.failing(OSError(), OSError())
        task = self.ctx.local_task(function, kwargs={"word": "hi"})
        self.assertEqual(task.get(), "hi")
        self.assertEqual(self.calls, ["hi"] * 3)

    def test_its_retries_are_limited(self):
        function = self.failing(OSError(), OSError("full"))
        task = self.ctx.local_task(function, total_retries=1)
        with self.assertRaisesRegex(RuntimeError, "function failed: full"):
            task.get()

    def test_a_non_recoverable_error_fails_the_script_unawaited(self):
        self.ctx.local_task(self.failing(NonRecoverableError("no")))
        self.assertRaisesRegex(RuntimeError, "failed: no", self.ctx._finish)
        self.assertEqual(self.calls, ["done"])

    def test_in_a_graph_its_failure_holds_back_what_follows(self):
        graph = self.ctx.graph_mode()
        local = self.ctx.local_task(self.failing(NonRecoverableError("no")))
        graph.sequence().add(self.task("a"), local, self.task("b"))
        self.assertRaisesRegex(RuntimeError, "failed: no", graph.execute)
        self.assertEqual(self.engine.ran, [["a"]])

    def test_it_can_wait_for_an_operation(self):
        task = self.ctx.local_task(lambda: self.task("a").get())
        self.assertEqual(task.get(), "a")
