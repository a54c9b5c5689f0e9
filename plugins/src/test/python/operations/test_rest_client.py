"""The client that cloudify.manager.get_rest_client gives."""

from support.operation import OperationEngine, OperationTest

from cloudify.exceptions import NonRecoverableError
from cloudify_rest_client.exceptions import CloudifyClientError

SECRET = {"key": "token", "value": "old", "is_hidden_value": True}


def instance(name, deployment):
    return {"id": name, "node_id": name[:-2], "deployment_id": deployment}


ANSWERS = {
    ("deployment_ids", None): ["blog", "shop"],
    ("deployment", "blog"): {"id": "blog", "blueprint_id": "b1"},
    ("deployment", "shop"): {"id": "shop", "blueprint_id": "b2"},
    ("outputs", "shop"): {"port": 80},
    ("capabilities", "shop"): {"url": "/shop"},
    ("instances", "blog"): [
        instance("web_1", "blog"),
        instance("db_1", "blog"),
    ],
    ("instances", "shop"): [instance("web_1", "shop")],
    ("secrets", None): [SECRET],
    ("secret", "token"): SECRET,
}


class ManagerEngine(OperationEngine):
    def on_manager(self, call, id, **details):
        if call.startswith(("create", "update", "edit", "delete")):
            self.calls.append((call, id, details))
            return {"result": {"key": id}}
        if (call, id) in ANSWERS:
            return {"result": ANSWERS[call, id]}
        return {"status": 404, "message": f"there is no {call} {id}"}


class RestClientTest(OperationTest):
    engine_type = ManagerEngine

    def setUp(self):
        super().setUp()
        self.client = self.module("cloudify.manager").get_rest_client()

    def test_outputs_and_capabilities(self):
        deployments = self.client.deployments
        self.assertEqual(deployments.outputs.get("shop").outputs, {"port": 80})
        self.assertEqual(
            deployments.capabilities.get("shop"),
            {"deployment_id": "shop", "capabilities": {"url": "/shop"}},
        )

    def test_a_list_is_filtered_by_a_value_or_by_several(self):
        def ids(**filters):
            return [
                it.id for it in self.client.deployments.list(**filters).items
            ]

        self.assertEqual(ids(blueprint_id="b2"), ["shop"])
        self.assertEqual(ids(blueprint_id=["b1", "b3"]), ["blog"])
        self.assertEqual(ids(id=None, _include=["id"]), ["blog", "shop"])

    def test_node_name_is_a_filter_on_node_id(self):
        found = self.client.node_instances.list(node_name="web")
        self.assertEqual([it.deployment_id for it in found], ["blog", "shop"])

    def test_an_instance_is_looked_for_in_the_own_deployment_first(self):
        get = self.client.node_instances.get
        self.assertEqual(get("web_1").deployment_id, "shop")
        self.assertEqual(get("db_1").deployment_id, "blog")

    def test_an_instance_is_updated_in_its_deployment(self):
        self.client.node_instances.update("db_1", state="started", version=3)
        [(call, deployment, details)] = self.engine.calls
        self.assertEqual((call, deployment), ("edit_instance", "blog"))
        self.assertEqual(
            (details["instance"], details["version"]), ("db_1", 3)
        )

    def test_what_does_not_exist_is_a_404(self):
        for group in ("deployments", "node_instances", "secrets"):
            with self.assertRaisesRegex(
                CloudifyClientError, "^404: .*x"
            ) as got:
                getattr(self.client, group).get("x")
            self.assertEqual(got.exception.status_code, 404)

    def test_an_update_of_a_secret_keeps_what_it_does_not_name(self):
        self.client.secrets.create("token", "new", update_if_exists=True)
        self.client.secrets.update("token", is_hidden_value=False)
        self.client.secrets.create("other", "new", update_if_exists=True)
        self.assertEqual(
            self.engine.calls,
            [
                ("update_secret", "token", {"value": "new", "hidden": True}),
                ("update_secret", "token", {"value": "old", "hidden": False}),
                ("create_secret", "other", {"value": "new", "hidden": False}),
            ],
        )

    def test_what_is_unsupported_is_refused_by_name(self):
        with self.assertRaisesRegex(NonRecoverableError, "'executions'"):
            self.client.executions
        with self.assertRaisesRegex(NonRecoverableError, "deployments lacks"):
            self.client.deployments.delete
        with self.assertRaisesRegex(NonRecoverableError, "lacks 'sort'"):
            self.client.deployments.list(sort="id")
