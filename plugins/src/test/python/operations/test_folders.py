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
TERRAFORM = """
class Terraform:
    binary_path, root_module, inits = "tofu", None, 0

    @staticmethod
    def from_ctx(root_module):
        tool = Terraform()
        tool.root_module = root_module
        return tool

    def init(self):
        self.inits += 1
"""
COUNT_INITS = """
import os
from cloudify_tf.terraform import Terraform

def inits():
    here = os.path.dirname(__file__)
    modules = ("new", "whole", "moved", "upgraded")
    return [Terraform.from_ctx(f"{here}/{each}").inits for each in modules]
"""
LOCK = """
provider "example.org/a/b" {
  version     = "2.0.0"
  constraints = ">= 1.0.0"
}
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

    def test_terraform_fetches_the_providers_that_a_folder_lacks(self):
        self.engine.inputs = {}
        self.write("cloudify_tf/terraform.py", TERRAFORM)
        self.write("plugin/tasks.py", COUNT_INITS)
        for module in ("whole", "moved", "upgraded"):
            self.write(f"plugin/{module}/.terraform.lock.hcl", LOCK)
        provider = ".terraform/providers/example.org/a/b"
        self.write(f"plugin/whole/{provider}/2.0.0/program", "")
        self.write(f"plugin/upgraded/{provider}/1.0.0/program", "")

        done = self.run_program("run_plugin.py", "plugin.tasks.inits")

        self.assertEqual(self.engine.results, [[0, 0, 1, 1]], done.stderr)
