"""Libraries that have a manager's folders built in get Orrery's."""

from support.operation import OperationEngine, OperationTest

SDK = """
def get_deployment_dir(deployment_name=None, deployment_id=None):
    return "the library's own " + deployment_name

def get_blueprint_dir(blueprint_id=None):
    return "the library's own " + blueprint_id

def get_instance_dir():
    return get_deployment_dir(deployment_id="shop") + "/web"
"""
TASKS = """
from cloudify_common_sdk import utils
from cloudify_docker.constants import BP_INCLUDES_PATH

def paths():
    return [
        utils.get_instance_dir(),
        utils.get_deployment_dir("other"),
        utils.get_blueprint_dir("v2"),
        BP_INCLUDES_PATH.format(blueprint="v2", relative_path="a.yaml"),
    ]
"""


class EngineWithFolders(OperationEngine):
    on_host = False

    def on_blueprint_folder(self, id):
        return None if self.on_host else "/copies/" + id


class FoldersTest(OperationTest):
    engine_type = EngineWithFolders

    def paths(self):
        self.engine.inputs = {}
        self.engine.ctx["deployment"] = {"id": "shop"}
        self.engine.ctx["plugin"] = {"workdir": "/work"}
        self.write("cloudify_common_sdk/utils.py", SDK)
        self.write(
            "cloudify_docker/constants.py",
            "BP_INCLUDES_PATH = '/manager/{blueprint}/{relative_path}'",
        )
        self.write("plugin/tasks.py", TASKS)
        done = self.run_program("run_plugin.py", "plugin.tasks.paths")
        self.assertEqual(len(self.engine.results), 1, done.stderr)
        return self.engine.results[0]

    def test_only_the_deployment_s_own_folders_are_replaced(self):
        other = "the library's own other"
        expected = ["/work/web", other, "/copies/v2", "/copies/v2/a.yaml"]
        self.assertEqual(self.paths(), expected)

    def test_on_a_host_the_library_finds_the_blueprint_itself(self):
        self.engine.on_host = True
        expected = ["the library's own v2", "/manager/v2/a.yaml"]
        self.assertEqual(self.paths()[2:], expected)
