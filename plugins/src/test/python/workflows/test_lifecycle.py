"""The helpers that plugins build their own lifecycles with."""

from support.workflow import WorkflowTest


class HelperTest(WorkflowTest):
    def setUp(self):
        super().setUp()
        self.graph = self.ctx.graph_mode()
        self.lifecycle = self.module("cloudify.plugins.lifecycle")

    def test_an_ignored_failure_becomes_an_event(self):
        self.engine.failures["a"] = 1
        a = self.task("a")
        self.lifecycle.set_send_node_event_on_error_handler(a, self.web)
        self.graph.sequence().add(a, self.task("b"))
        self.graph.execute()
        self.ctx._finish()
        self.assertEqual(sum(self.engine.ran, []), ["a", "b"])
        self.assertIn("a failed", self.engine.requests[-1]["message"])

    def test_a_subgraph_can_ignore_every_failure(self):
        self.engine.failures.update("ab")
        subgraph = self.graph.subgraph("outer")
        subgraph.subgraph("inner").sequence().add(*map(self.task, "abc"))
        self.lifecycle.ignore_subgraph_on_task_failure(subgraph)
        self.graph.execute()
        self.assertEqual(sum(self.engine.ran, []), ["a", "b", "c"])

    def test_a_reinstall_plans_its_install_after_its_uninstall(self):
        self.lifecycle.reinstall_node_instance_subgraph(self.web, self.graph)
        self.graph.execute()
        done = [
            [task["do"] for task in tasks if task["do"] != "nothing"]
            for _, tasks in self.engine.phases
        ]
        self.assertEqual(done, [["uninstall"], ["install"]])

    def test_a_rollback_of_no_instances_does_nothing(self):
        self.lifecycle.rollback_node_instances(self.graph, [])
        self.assertEqual(self.engine.phases, [])

    def test_a_named_graph_is_made_without_its_name(self):
        graphs = self.module("cloudify.workflows.tasks_graph")
        make = graphs.make_or_get_graph(lambda ctx: ctx.graph_mode())
        self.assertIs(make(self.ctx, name="stop"), self.graph)
