"""The helpers of cloudify_types, which wait for another deployment."""

from unittest import mock

from support.operation import OperationTest


class SharedResourceTest(OperationTest):
    def setUp(self):
        super().setUp()
        self.polling = self.module("cloudify_types.component.polling")
        self.error = self.module("cloudify.exceptions").NonRecoverableError
        self.until_end(mock.patch("time.sleep"))
        self.ctx_seen = self.until_end(mock.patch.object(self.polling, "ctx"))
        self.client = mock.Mock()
        self.client.events.list.side_effect = lambda _offset, **_: [
            {"message": "done", "node_instance_id": "db_1", "level": "error"}
        ][_offset:]

    def statuses(self, *statuses):
        answers = [{"status": each} for each in statuses]
        self.client.executions.get.side_effect = answers

    def verify(self, **options):
        return self.polling.verify_execution_state(
            self.client, "e2", "db", True, "terminated", **options
        )

    def test_it_waits_for_the_end_and_copies_each_line_once(self):
        self.statuses("pending", "started", "terminated")
        self.assertTrue(self.verify())
        self.assertEqual(
            self.ctx_seen.logger.mock_calls,
            [mock.call.error("%s%s", "[db_1] ", "done")],
        )

    def test_another_end_and_no_end_are_errors(self):
        self.statuses("failed", "started")
        self.assertRaisesRegex(self.error, "status failed", self.verify)
        self.assertRaisesRegex(self.error, "more than", self.verify, timeout=0)

    def test_a_busy_deployment_is_seen_beyond_the_first_page(self):
        known = [{"status": "failed"}] * 1000 + [{"status": "started"}]
        self.client.executions.list = lambda _offset, _size, **_: known[
            _offset:
        ][:_size]
        is_idle = self.polling.is_all_executions_finished
        self.assertFalse(is_idle(self.client, "db"))
        known.pop()
        self.assertTrue(is_idle(self.client, "db"))

    def test_a_workflow_runs_on_the_target_and_renews_its_capabilities(self):
        operations = self.module("cloudify_types.shared_resource.operations")
        target = self.until_end(mock.patch.object(operations, "ctx")).target
        self.until_end(
            mock.patch("cloudify.manager.get_rest_client", lambda: self.client)
        )
        self.client.executions.list.return_value = []
        self.client.executions.start.return_value = {"id": "e2"}
        offered = {"capabilities": {"port": 1}}
        self.client.deployments.capabilities.get.return_value = offered
        self.statuses("terminated")
        target.instance.runtime_properties = {}
        target.node.properties = {
            "resource_config": {"deployment": {"id": "db"}}
        }
        target.node.type_hierarchy = ["cloudify.nodes.Root"]
        self.assertRaises(self.error, operations.execute_workflow, "heal", {})
        target.node.type_hierarchy += ["cloudify.nodes.SharedResource"]
        self.assertTrue(operations.execute_workflow("heal", {}))
        started = self.client.executions.start.call_args.kwargs
        self.assertEqual(started["deployment_id"], "db")
        self.assertEqual(target.instance.runtime_properties, offered)
