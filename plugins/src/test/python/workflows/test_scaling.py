"""Modifications of counts, and cloudify.plugins.lifecycle."""

from support.workflow import WorkflowTest, ids

from cloudify.exceptions import NonRecoverableError, WorkflowFailed


class ModificationTest(WorkflowTest):
    def scale(self, count):
        counts = {"web": {"instances": count}}
        return self.ctx.deployment.start_modification(counts)

    def webs(self):
        return ids(self.ctx.get_node("web").instances)

    def test_added_instances_exist_at_once_and_a_rollback_drops_them(self):
        self.assertEqual(self.webs(), ["web_1", "web_2"])
        change = self.scale(3)
        self.assertEqual(self.webs(), ["web_1", "web_2", "web_3"])
        change.rollback()
        self.assertEqual(self.webs(), ["web_1", "web_2"])

    def test_removed_instances_stay_until_the_finish(self):
        change = self.scale(1)
        self.assertEqual(self.webs(), ["web_1", "web_2"])
        change.finish()
        self.assertEqual(self.webs(), ["web_1"])

    def test_the_changed_instances_are_marked_among_the_related_ones(self):
        change = self.scale(3)
        self.assertEqual(
            {it.id: it.modification for it in change.added.node_instances},
            {"vm_1": None, "db_1": None, "web_3": "added"},
        )
        self.assertEqual(ids(change.removed.nodes), [])

    def test_a_modification_is_listed_while_it_is_open(self):
        started = self.ctx.deployment.list_started_modifications
        change = self.scale(3)
        self.assertEqual(started(), [change])
        change.finish()
        self.assertEqual(started(), [])

    def test_earlier_tasks_run_first_and_the_finish_names_the_start(self):
        self.task("a")
        self.scale(3).finish()
        run, start, finish = self.engine.phases
        self.assertEqual((run[0], start[0]), ("run", "start_modification"))
        self.assertEqual(finish, ("finish", 1))

    def test_counts_must_be_json(self):
        with self.assertRaisesRegex(
            NonRecoverableError, "counts must be JSON"
        ):
            self.scale({3})

    def test_a_scaling_group_has_its_count(self):
        properties = self.ctx.deployment.scaling_groups["tier"]["properties"]
        self.assertEqual(properties["current_instances"], 1)


class LifecycleTest(WorkflowTest):
    def setUp(self):
        super().setUp()
        self.lifecycle = self.module("cloudify.plugins.lifecycle")
        self.graph = self.ctx.graph_mode()

    def install(self):
        self.lifecycle.install_node_instances(self.graph, [self.web])

    def actions(self):
        return [action for action, _ in self.engine.phases]

    def test_reinstall_takes_an_iterator(self):
        webs = self.ctx.get_node("web").instances
        self.lifecycle.reinstall_node_instances(self.graph, webs, True)
        both = {"instances": ["web_1", "web_2"]}
        self.assertEqual(
            self.engine.phases,
            [
                ("uninstall", {**both, "ignore_failure": True}),
                ("install", both),
            ],
        )

    def test_the_graph_s_own_tasks_run_first(self):
        self.graph.add_task(self.task("a"))
        self.install()
        self.assertEqual(self.actions(), ["run", "install"])

    def test_a_failure_is_raised(self):
        self.engine.failures["install"] = 1
        self.assertRaisesRegex(WorkflowFailed, "install failed", self.install)

    def test_a_resume_installs_again(self):
        self.engine.failures["install"] = self.engine.resumes = 1
        self.install()
        self.assertEqual(self.actions(), ["install", "install"])
