"""A workflow's ctx: nodes, instances, and the tasks that they make."""

from pathlib import Path

from support.workflow import CONNECTED_TO, WorkflowTest, ids

from cloudify.exceptions import HttpException, NonRecoverableError


class TopologyTest(WorkflowTest):
    def test_the_execution_s_ids(self):
        ctx = self.ctx
        self.assertEqual(
            (ctx.execution_id, ctx.workflow_id, ctx.blueprint.id),
            ("e1", "backup", "shop-v1"),
        )
        self.assertEqual(self.web.deployment_id, "shop")

    def test_nodes_know_their_instances_and_hosts(self):
        web = self.ctx.get_node("web")
        self.assertEqual(ids(self.ctx.nodes), ["vm", "db", "web"])
        self.assertEqual(ids(web.instances), ["web_1", "web_2"])
        self.assertEqual(
            (web.number_of_instances, web.host_node.id), (2, "vm")
        )
        self.assertIsNone(self.ctx.get_node("db").host_node)

    def test_an_unknown_id_gives_none(self):
        self.assertIsNone(self.ctx.get_node("cache"))
        self.assertIsNone(self.ctx.get_node_instance("cache_1"))
        self.assertIsNone(self.web.node.get_relationship("cache"))

    def test_relationships_lead_to_their_targets(self):
        _, link = self.web.relationships
        self.assertEqual((link.source_id, link.type), ("web_1", CONNECTED_TO))
        self.assertEqual(link.target_node_instance.id, "db_1")
        self.assertIs(link.relationship, self.web.node.get_relationship("db"))
        self.assertEqual(link.relationship.target_node.id, "db")

    def test_only_contained_in_makes_a_subgraph(self):
        vm, db, *webs = self.ctx.node_instances
        self.assertEqual(vm.get_contained_subgraph(), {vm, *webs})
        self.assertEqual(db.get_contained_subgraph(), {db})

    def test_an_instance_equals_itself_across_a_refresh(self):
        before = self.web
        self.ctx.refresh_node_instances()
        self.assertIsNot(self.web, before)
        self.assertIn(self.web, {before})

    def test_what_is_unsupported_is_refused_by_name(self):
        for each in (self.ctx, self.web, self.web.node, self.task("a")):
            with self.assertRaisesRegex(
                NonRecoverableError, "lacks 'internal'"
            ):
                each.internal


class OperationTest(WorkflowTest):
    def test_a_short_name_finds_the_operation(self):
        self.web.execute_operation("run", kwargs={"to": "/b"}).get()
        self.assertEqual(
            self.engine.requests,
            [
                {
                    "do": "execute",
                    "instance": "web_1",
                    "operation": "life.run",
                    "kwargs": {"to": "/b"},
                    "retried": True,
                    "after": [],
                }
            ],
        )

    def test_a_short_name_of_two_interfaces_is_refused(self):
        with self.assertRaisesRegex(NonRecoverableError, "life.stop or admin"):
            self.web.execute_operation("stop")

    def test_an_unmapped_operation_does_nothing(self):
        task = self.web.execute_operation("life.heal")
        self.assertTrue(task.is_nop())
        self.assertIsNone(task.get())
        self.assertEqual(self.engine.phases, [])

    def test_a_kwarg_replaces_an_input_only_when_allowed(self):
        with self.assertRaisesRegex(RuntimeError, "Duplicate input 'port'"):
            self.web.execute_operation("run", {"port": 1})
        self.web.execute_operation("run", {"port": 1}, True).get()
        self.assertEqual(self.engine.requests[0]["kwargs"], {"port": 1})

    def test_kwargs_are_copied_when_the_task_is_made(self):
        kwargs = {"disks": ["a"]}
        task = self.web.execute_operation("run", kwargs)
        kwargs["disks"].append("b")
        task.get()
        self.assertEqual(self.engine.requests[0]["kwargs"], {"disks": ["a"]})

    def test_kwargs_must_be_json(self):
        with self.assertRaisesRegex(
            NonRecoverableError, "kwargs must be JSON"
        ):
            self.web.execute_operation("run", {"on": self.web})

    def test_a_relationship_s_operation_names_its_link_and_side(self):
        _, link = self.web.relationships
        link.execute_source_operation("establish")
        link.execute_target_operation("accept").get()
        fields = ("instance", "relationship", "target", "side", "operation")
        self.assertEqual(
            [[each[it] for it in fields] for each in self.engine.requests],
            [
                ["web_1", 1, "db_1", "source", "link.establish"],
                ["web_1", 1, "db_1", "target", "link.accept"],
            ],
        )


class InstanceStateTest(WorkflowTest):
    def test_a_state_is_as_the_last_wait_left_it(self):
        task = self.web.set_state("stopped")
        self.assertEqual(self.web.state, "started")
        task.get()
        self.assertEqual(self.web.get_state().get(), "stopped")

    def test_an_update_replaces_the_properties_after_earlier_tasks(self):
        self.engine.properties = {"old": 1, "kept": 2}
        self.task("a")
        self.ctx.update_node_instance(
            "web_1", state="stopped", runtime_properties={"kept": 3}
        )
        _, properties, state = self.engine.requests
        self.assertEqual(self.engine.ran, [["a"], [], []])
        self.assertEqual(properties["values"], {"kept": 3})
        self.assertEqual(properties["removed"], ["old"])
        self.assertEqual(state["state"], "stopped")

    def test_an_update_of_an_unknown_instance_is_refused(self):
        with self.assertRaisesRegex(NonRecoverableError, "there is no db_9"):
            self.ctx.update_node_instance("db_9", state="stopped")


class LogAndResourceTest(WorkflowTest):
    def test_loggers_and_events_reach_the_log(self):
        self.ctx.logger.warning("%d left", 2)
        self.web.logger.debug("up")
        self.ctx.send_event("half way")
        self.assertEqual(
            self.engine.logged,
            [
                ("warning", "2 left"),
                ("debug", "web_1: up"),
                ("info", "half way"),
            ],
        )

    def test_a_resource_is_read_or_downloaded(self):
        target = self.folder / "copy"
        self.ctx.download_resource("files/motd", target)
        self.assertEqual(target.read_bytes(), b"hello")
        self.assertEqual(self.ctx.get_resource(Path("files/motd")), b"hello")

    def test_a_missing_resource_is_an_http_exception(self):
        self.assertRaisesRegex(
            HttpException, "no x", self.ctx.get_resource, "x"
        )
