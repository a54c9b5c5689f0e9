"""The requests that the REST client makes. RestClientTest has the routes."""

import base64
import datetime
import io
import tarfile

from support.operation import OperationEngine, OperationTest

from cloudify.exceptions import NonRecoverableError

EMPTY_PAGE = {"items": [], "metadata": {"pagination": {"total": 0}}}


class RestEngine(OperationEngine):
    answer = {"status": 200, "body": EMPTY_PAGE}

    def on_rest(self, method, path, **request):
        self.request = dict(request, line=f"{method} {'/'.join(path[1:])}")
        return self.answer


class RestClientTest(OperationTest):
    engine_type = RestEngine

    def setUp(self):
        super().setUp()
        self.client = self.module("cloudify.manager").get_rest_client()

    def assert_sent(self, line, **parts):
        sent = self.engine.request
        self.assertEqual(sent["line"], line)
        self.assertEqual({name: sent[name] for name in parts}, parts)

    def test_a_list_is_whole_unless_a_page_is_asked_for(self):
        self.client.deployments.list(["id", "labels"], "id", True, id=[1, 0])
        self.assert_sent(
            "GET deployments",
            query={
                "_include": ["id,labels"],
                "_sort": ["-id"],
                "id": ["1", "0"],
                "_get_all_results": ["true"],
            },
        )
        self.client.node_instances.list("shop", node_name="web", _size=5)
        self.assert_sent(
            "GET node-instances",
            query={
                "deployment_id": ["shop"],
                "node_id": ["web"],
                "_size": ["5"],
            },
        )

    def test_filter_rules_are_a_search(self):
        rules = [{"key": "team", "operator": "is_null", "type": "label"}]
        self.client.blueprints.list(filter_rules=rules)
        self.assert_sent(
            "POST searches/blueprints", body={"filter_rules": rules}
        )

    def test_events_between_two_times(self):
        since = datetime.datetime(2030, 1, 2)
        self.client.events.list(True, from_datetime=since, _offset=0)
        self.assert_sent(
            "GET events",
            query={
                "_offset": ["0"],
                "type": ["cloudify_event", "cloudify_log"],
                "_range": ["@timestamp,2030-01-02T00:00:00,"],
            },
        )

    def test_the_actions_on_an_execution(self):
        executions = self.client.executions
        for call, options, action in (
            (executions.cancel, {}, "cancel"),
            (executions.cancel, {"force": True}, "force-cancel"),
            (executions.cancel, {"kill": True}, "kill"),
            (executions.resume, {"force": True}, "force-resume"),
        ):
            call("e", **options)
            self.assert_sent("POST executions/e", body={"action": action})

    def test_an_upload_packs_the_main_files_folder(self):
        main = self.write("shop/a b.yaml", "text")
        self.client.blueprints.upload(str(main), "shop")
        sent = self.engine.request
        self.assertEqual(sent["body"]["application_file_name"], "a%20b.yaml")
        packed = io.BytesIO(base64.b64decode(sent["archive"]))
        with tarfile.open(fileobj=packed) as archive:
            self.assertIn("blueprint/a b.yaml", archive.getnames())

    def test_a_download_replaces_no_file(self):
        self.engine.answer = {"status": 200, "file": "aGk="}
        file = self.folder / "shop.tar.gz"
        self.client.blueprints.download("shop", str(file))
        self.assertEqual(file.read_bytes(), b"hi")
        with self.assertRaises(FileExistsError):
            self.client.blueprints.download("shop", str(file))

    def test_the_error_code_picks_the_exception(self):
        error = {"message": "no", "error_code": "forbidden_error"}
        self.engine.answer = {"status": 403, "body": error}
        errors = self.module("cloudify_rest_client.exceptions")
        with self.assertRaisesRegex(errors.ForbiddenError, "^403: no$"):
            self.client.secrets.get("pin")

    def test_what_the_server_lacks_is_refused_by_name(self):
        with self.assertRaisesRegex(NonRecoverableError, "lacks 'sites'"):
            self.client.sites
        with self.assertRaisesRegex(
            NonRecoverableError, "client.deployments lacks 'set_site'"
        ):
            self.client.deployments.set_site

    def test_an_error_code_picks_the_class_that_plugins_catch(self):
        errors = self.module("cloudify_rest_client.exceptions")
        codes = {
            "pending": errors.DeploymentEnvironmentCreationPendingError,
            "in_progress": errors.DeploymentEnvironmentCreationInProgressError,
        }
        for state, error in codes.items():
            code = f"deployment_environment_creation_{state}_error"
            body = {"message": "wait", "error_code": code}
            self.engine.answer = {"status": 400, "body": body}
            with self.assertRaises(error):
                self.client.executions.start("shop", "install")

    def test_a_secret_is_created_with_its_visibility(self):
        states = self.module("cloudify_rest_client.constants").VisibilityState
        self.client.secrets.create("pin", "1", visibility=states.PRIVATE)
        self.assertEqual(self.engine.request["body"]["visibility"], "private")
