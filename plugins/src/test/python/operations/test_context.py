"""The members of an operation's ctx."""

import operator
from pathlib import Path

from support.operation import OperationTest

from cloudify.exceptions import HttpException, NonRecoverableError


class MemberTest(OperationTest):
    def test_fields_come_from_the_engine(self):
        ctx = self.ctx
        self.assertEqual(ctx.node.type_hierarchy, ["Root", "Server"])
        self.assertEqual(ctx.instance.id, "web_1")
        self.assertEqual(ctx.deployment.id, "shop")
        self.assertEqual(ctx.operation.retry_number, 2)

    def test_a_relationship_leads_to_its_target(self):
        [relationship] = self.ctx.instance.relationships
        self.assertEqual(relationship.type, "connected_to")
        self.assertEqual(relationship.target.instance.id, "db_1")
        self.assertEqual(relationship.target.node.properties, {"port": 5432})

    def test_a_member_that_this_kind_of_operation_has_not(self):
        with self.assertRaisesRegex(NonRecoverableError, "has no source"):
            self.ctx.source

    def test_an_unknown_member_is_refused_with_its_path(self):
        with self.assertRaisesRegex(
            NonRecoverableError, "^Orrery's ctx.instance lacks 'version'$"
        ):
            self.ctx.instance.version

    def test_hasattr_can_probe_for_a_member(self):
        self.assertFalse(hasattr(self.ctx, "nothing"))

    def test_node_properties_are_read_only(self):
        properties = self.ctx.node.properties
        for change in (
            lambda: operator.setitem(properties, "port", 1),
            lambda: operator.delitem(properties, "port"),
            lambda: operator.ior(properties, {"port": 1}),
            lambda: properties.update(port=1),
            lambda: properties.setdefault("other", 1),
            lambda: properties.pop("port"),
            properties.popitem,
            properties.clear,
        ):
            self.assertRaisesRegex(NonRecoverableError, "read-only", change)
        properties.get_all()["port"] = 1
        self.assertEqual(properties, {"port": 80})

    def test_host_ip_is_read_after_the_changes_are_sent(self):
        self.engine.instance["host_ip"] = "an address"
        self.ctx.instance.runtime_properties["ip"] = "an address"
        self.assertEqual(self.ctx.instance.host_ip, "an address")
        self.assertEqual(self.engine.properties, {"ip": "an address"})

    def test_the_bootstrap_context_has_defaults(self):
        bootstrap = self.ctx.bootstrap_context
        self.assertEqual(bootstrap.cloudify_agent.user, "ops")
        self.assertIsNone(bootstrap.cloudify_agent.agent_key_path)
        self.assertEqual(bootstrap.resources_prefix, "")


class CallTest(OperationTest):
    def test_the_logger_maps_levels_to_the_engine_s(self):
        for level in (10, 20, 25, 30, 40, 50):
            self.ctx.logger.log(level, "port %d", 80)
        levels = "debug info info warning error error".split()
        self.assertEqual(
            self.engine.calls,
            [(f"logger.{each}", {"message": "port 80"}) for each in levels],
        )

    def test_requests_to_retry_and_abort_do_not_raise(self):
        self.ctx.operation.retry(ValueError("soon"), retry_after=5)
        self.ctx.retry_operation()
        self.ctx.abort_operation(404)
        self.ctx.returns([1])
        self.assertEqual(
            self.engine.calls,
            [
                ("operation.retry", {"message": "soon", "retry_after": 5}),
                ("retry_operation", {"message": None, "retry_after": None}),
                ("abort_operation", {"message": "404"}),
                ("returns", {"value": [1]}),
            ],
        )


class ResourceTest(OperationTest):
    def setUp(self):
        super().setUp()
        self.engine.resources["conf/app.ini"] = b"[app]\n"

    def test_a_download_is_written_to_its_target(self):
        target = self.folder / "my app\\.ini"
        written = self.ctx.download_resource(Path("conf/app.ini"), target)
        self.assertEqual(written, str(target))
        self.assertEqual(target.read_bytes(), b"[app]\n")

    def test_a_missing_resource_is_an_http_exception(self):
        for read in (
            self.ctx.get_resource,
            self.ctx.get_resource_and_render,
            self.ctx.download_resource,
            self.ctx.download_resource_and_render,
        ):
            self.assertRaisesRegex(HttpException, "has no café", read, "café")

    def test_a_template_sees_unsent_changes_and_any_variable(self):
        self.ctx.instance.runtime_properties["port"] = 8080
        self.ctx.get_resource_and_render("conf/app.ini", {"home": Path("/a")})
        [(_, arguments)] = self.engine.calls
        self.assertEqual(arguments["template_variables"], {"home": "/a"})
        self.assertEqual(self.engine.properties, {"port": 8080})
