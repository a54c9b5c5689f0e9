"""Points the official plugins at Orrery's folders, in place of /opt's.

Their libraries have a manager's paths built in. As such a module is imported,
the names that hold those paths are replaced. Each asks the engine when used.
"""

from __future__ import annotations

import os
import sys
from types import ModuleType
from typing import TYPE_CHECKING, Any, Callable, Sequence

from cloudify import _engine

if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec

LOCKED_PROVIDER = r'provider "(.+)" \{\s+version += "(.+)"'


def _blueprint_folder(blueprint_id: str | None) -> str | None:
    """None on a host, which has no copy of the blueprint."""
    folder: str | None = _engine.ask("blueprint_folder", id=blueprint_id)
    return folder


def _adapt_sdk(sdk: dict[str, Any]) -> None:
    of_deployment = sdk.get("get_deployment_dir")
    of_blueprint = sdk.get("get_blueprint_dir")

    def get_deployment_dir(
        deployment_name: str | None = None, deployment_id: str | None = None
    ) -> Any:
        wanted = deployment_name or deployment_id
        own = _engine.ask("get", path=["deployment", "id"])
        if wanted in (own, None) or not of_deployment:
            return _engine.ask("get", path=["plugin", "workdir"])
        return of_deployment(wanted)

    def get_blueprint_dir(blueprint_id: str | None = None) -> Any:
        folder = _blueprint_folder(blueprint_id)
        return folder or of_blueprint and of_blueprint(blueprint_id)

    sdk["get_deployment_dir"] = get_deployment_dir
    sdk["get_blueprint_dir"] = get_blueprint_dir


class _BlueprintPath(str):
    """The template of the path of a blueprint's file."""

    def format(self, *arguments: Any, **fields: Any) -> str:
        folder = _blueprint_folder(fields["blueprint"])
        if folder is None:
            return super().format(*arguments, **fields)
        return folder + os.sep + str(fields["relative_path"])


def _adapt_constants(constants: dict[str, Any]) -> None:
    if "BP_INCLUDES_PATH" in constants:
        template = constants["BP_INCLUDES_PATH"]
        constants["BP_INCLUDES_PATH"] = _BlueprintPath(template)


def _lacks_providers(module: str) -> bool:
    """Whether a Terraform module's lock file names one that is not there."""
    import re

    try:
        with open(os.path.join(module, ".terraform.lock.hcl")) as lock:
            wanted = re.findall(LOCKED_PROVIDER, lock.read())
    except FileNotFoundError:
        return False
    providers = os.path.join(module, ".terraform", "providers")
    return not all(os.path.isdir(os.path.join(providers, *p)) for p in wanted)


def _adapt_terraform(module: dict[str, Any]) -> None:
    """Providers are not stored, and the plugin's destroy runs no `init`."""
    if "Terraform" not in module:
        return
    from_ctx = module["Terraform"].from_ctx

    def with_providers(*arguments: Any, **named: Any) -> Any:
        tool = from_ctx(*arguments, **named)
        if tool.binary_path and _lacks_providers(tool.root_module):
            tool.init()
        return tool

    module["Terraform"].from_ctx = staticmethod(with_providers)


ADAPTERS: dict[str, Callable[[dict[str, Any]], None]] = {
    "cloudify_common_sdk.utils": _adapt_sdk,
    "nativeedge_common_sdk.utils": _adapt_sdk,
    "cloudify_ansible.constants": _adapt_constants,
    "cloudify_docker.constants": _adapt_constants,
    "cloudify_tf.terraform": _adapt_terraform,
}


class _AdaptingFinder:
    def find_spec(
        self,
        name: str,
        path: Sequence[str] | None,
        target: ModuleType | None = None,
    ) -> ModuleSpec | None:
        if name not in ADAPTERS:
            return None
        from importlib.machinery import PathFinder, SourceFileLoader

        class AdaptingLoader(SourceFileLoader):
            def exec_module(self, module: ModuleType) -> None:
                super().exec_module(module)
                ADAPTERS[name](vars(module))

        spec = PathFinder.find_spec(name, path, target)
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = AdaptingLoader(name, spec.loader.path)
        return spec


sys.meta_path.insert(0, _AdaptingFinder())
