"""The order in which a graph runs its tasks, and how it is cut in phases."""

import random

from support.workflow import WorkflowTest

from cloudify.exceptions import NonRecoverableError, WorkflowFailed


class GraphTest(WorkflowTest):
    def setUp(self):
        super().setUp()
        self.graph = self.ctx.graph_mode()
        self.answers = self.module("cloudify.workflows.tasks").HandlerResult

    def tasks(self, names):
        return [self.task(name) for name in names]

    def assert_runs(self, *phases):
        self.graph.execute()
        self.assertEqual(["".join(it) for it in self.engine.ran], list(phases))
        self.assertEqual(self.graph.tasks, [])

    def waits(self):
        """For each requested task, the indexes of those it waits for."""
        return [each["after"] for each in self.engine.requests]


class OrderTest(GraphTest):
    def test_a_sequence_is_one_phase(self):
        self.graph.sequence().add(*self.tasks("abc"))
        self.assert_runs("abc")
        self.assertEqual(self.waits(), [[], [0], [1]])

    def test_a_task_is_sent_after_those_it_depends_on(self):
        a, b = self.tasks("ab")
        self.graph.add_task(a)
        self.graph.add_task(b)
        self.graph.add_dependency(a, b)
        self.assert_runs("ba")

    def test_two_forks_meet_in_one_join(self):
        fork = self.module("cloudify.workflows.tasks_graph").forkjoin
        self.graph.sequence().add(
            fork(*self.tasks("ab")), fork(), fork(*self.tasks("cd"))
        )
        self.assert_runs("abcd")
        self.assertEqual(self.waits(), [[], [], [0, 1], [2], [2]])

    def test_an_unmapped_operation_passes_the_order_on(self):
        nothing = self.web.execute_operation("life.heal")
        self.graph.sequence().add(self.task("a"), nothing, self.task("b"))
        self.assert_runs("ab")
        self.assertEqual(self.waits(), [[], [0], [1]])

    def test_a_local_task_runs_between_two_phases(self):
        state = self.web.get_state()
        stop = self.web.set_state("stopped")
        self.graph.sequence().add(self.task("a"), stop, state, self.task("b"))
        self.assert_runs("a", "b")
        self.assertEqual(state.get(), "stopped")

    def test_tasks_and_dependencies_can_be_removed(self):
        a, b, c = self.tasks("abc")
        self.graph.sequence().add(a, b, c)
        self.graph.remove_dependency(b, a)
        self.graph.remove_task(c)
        self.assertEqual(self.graph.get_task(b.id), b)
        self.assertIsNone(self.graph.get_task(c.id))
        self.assert_runs("ab")
        self.assertEqual(self.waits(), [[], []])

    def test_a_sequence_goes_on_after_an_execute(self):
        sequence = self.graph.sequence()
        sequence.add(self.task("a"))
        self.graph.execute()
        sequence.add(self.task("b"))
        self.assert_runs("a", "b")

    def test_a_task_that_has_run_by_itself_does_not_run_again(self):
        a, b = self.tasks("ab")
        self.graph.sequence().add(a, b)
        self.assertEqual(a.apply_async().get(), "a")
        self.assert_runs("a", "b")

    def test_any_graph_runs_each_task_once_and_after_its_dependencies(self):
        for seed in range(10):
            dice = random.Random(seed)
            names = "abcdefghijkl"
            tasks = dict(zip(names, self.tasks(names)))
            for task in dice.sample(list(tasks.values()), len(tasks)):
                self.graph.add_task(task)
                if dice.random() < 0.3:
                    task.on_success = lambda _: self.answers.cont()
            edges = [sorted(dice.sample(names, 2)) for _ in range(15)]
            for earlier, later in edges:
                self.graph.add_dependency(tasks[later], tasks[earlier])
            self.engine.ran.clear()
            self.graph.execute()
            ran = sum(self.engine.ran, [])
            self.assertCountEqual(ran, names, seed)
            for earlier, later in edges:
                self.assertLess(ran.index(earlier), ran.index(later), seed)


class FailureTest(GraphTest):
    def test_a_failure_holds_back_only_its_dependents(self):
        self.engine.failures.update("ac")
        self.graph.sequence().add(*self.tasks("ab"))
        for task in self.tasks("cd"):
            self.graph.add_task(task)
        with self.assertRaisesRegex(
            WorkflowFailed, r"a failed \(and 1 more\)"
        ):
            self.graph.execute()
        self.assert_runs("acd")

    def test_a_resume_goes_on_from_the_failed_task(self):
        self.engine.failures["b"] = self.engine.resumes = 1
        self.graph.sequence().add(*self.tasks("abc"))
        self.assert_runs("ab", "bc")

    def test_a_cycle_is_refused_before_anything_runs(self):
        a, b, c = self.tasks("abc")
        self.graph.sequence().add(a, b, c)
        self.graph.add_dependency(b, c)
        self.assertRaisesRegex(
            NonRecoverableError, "cycle", self.graph.execute
        )
        self.assertEqual(self.engine.phases, [])

    def test_a_graph_holds_only_tasks(self):
        with self.assertRaisesRegex(TypeError, "not <instance web_1>"):
            self.graph.add_task(self.web)

    def test_a_dependency_needs_both_tasks_in_the_graph(self):
        a, b = self.tasks("ab")
        self.graph.add_task(a)
        with self.assertRaisesRegex(RuntimeError, "not in the graph"):
            self.graph.add_dependency(a, b)

    def test_get_before_execute_says_what_to_do(self):
        with self.assertRaisesRegex(NonRecoverableError, "call execute"):
            self.task("a").get()


class SubgraphTest(GraphTest):
    def setUp(self):
        super().setUp()
        self.outer = self.graph.subgraph("outer")
        self.inner = self.outer.subgraph("inner")
        self.b, self.c = self.tasks("bc")
        self.inner.sequence().add(self.b, self.c)
        self.graph.sequence().add(self.task("a"), self.outer, self.task("d"))

    def test_it_waits_and_is_waited_for_as_one(self):
        self.assert_runs("abcd")

    def test_its_failure_holds_back_what_follows(self):
        self.engine.failures["b"] = 1
        self.assertRaisesRegex(
            WorkflowFailed, "^b failed$", self.graph.execute
        )
        self.assert_runs("ab")

    def test_its_handler_can_skip_the_rest_of_it(self):
        self.engine.failures["b"] = 1
        self.inner.on_failure = lambda _: self.answers.fail()
        self.outer.on_failure = lambda _: self.answers.ignore()
        self.assert_runs("ab", "d")
        self.assertIs(self.outer.failed_task, self.b)

    def test_its_handler_is_not_asked_while_the_task_s_own_retries(self):
        self.engine.failures["b"] = 1
        self.b.on_failure = lambda _: self.answers.retry()
        self.outer.on_failure = lambda _: self.answers.ignore()
        self.assert_runs("ab", "bcd")

    def retry_as(self, names):
        def retry(failed):
            answer = self.answers.retry()
            answer.retried_task = self.graph.subgraph("again")
            answer.retried_task.sequence().add(*self.tasks(names))
            answer.retried_task.on_failure = retry
            return answer

        self.inner.on_failure = retry

    def test_a_retry_takes_its_place(self):
        self.engine.failures.update("bx")
        self.inner.total_retries = 2
        self.retry_as("xy")
        self.assert_runs("ab", "x", "xyd")

    def test_its_retries_are_limited(self):
        self.engine.failures.update("bx")
        self.inner.total_retries = 1
        self.retry_as("xy")
        with self.assertRaisesRegex(WorkflowFailed, "^x failed$"):
            self.graph.execute()
        self.assert_runs("ab", "x")

    def test_a_retry_needs_a_subgraph_to_run(self):
        self.engine.failures["b"] = self.inner.total_retries = 1
        self.inner.on_failure = lambda _: self.answers.retry()
        with self.assertRaisesRegex(NonRecoverableError, "no retried_task"):
            self.graph.execute()

    def test_a_handler_that_empties_it_can_pass_the_failure_on(self):
        def pass_on(failed):
            for task in failed.tasks.values():
                failed.remove_task(task)
            failed.containing_subgraph.set_state("failed")
            return self.answers.ignore()

        self.engine.failures["b"] = self.engine.resumes = 1
        self.inner.on_failure = pass_on
        self.assert_runs("ab", "bcd")

    def test_it_is_a_nop_only_if_all_its_tasks_are(self):
        self.assertFalse(self.outer.is_nop())
        self.assertTrue(self.graph.subgraph("empty").is_nop())

    def test_removing_it_removes_its_tasks(self):
        self.graph.remove_task(self.outer)
        self.assert_runs("ad")

    def test_a_task_is_in_one_subgraph(self):
        with self.assertRaisesRegex(RuntimeError, "in another subgraph"):
            self.outer.add_task(self.b)
