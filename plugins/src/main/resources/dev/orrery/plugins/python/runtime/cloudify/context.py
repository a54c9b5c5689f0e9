"""The ctx object: a typed view of the one that the engine keeps."""

from __future__ import annotations

import json
import os
import time
from functools import cached_property
from typing import TYPE_CHECKING, Any, Callable, Dict, Generic, Mapping
from typing import NoReturn, TypeVar, cast

from cloudify import _engine, _properties, constants
from cloudify._properties import NodeProperties, RuntimeProperties
from cloudify.exceptions import HttpException, NonRecoverableError
from cloudify.exceptions import OperationRetry, RecoverableError
from cloudify.exceptions import UnsupportedName

if TYPE_CHECKING:
    import logging

DEPLOYMENT = constants.DEPLOYMENT
NODE_INSTANCE = constants.NODE_INSTANCE
RELATIONSHIP_INSTANCE = constants.RELATIONSHIP_INSTANCE

MAX_UNCHANGED_RELOADS = 20
CONFLICT = "another operation changed what this one read and wrote"

T = TypeVar("T")
P = TypeVar("P", bound="_Member")


class _Member:
    """An object that the engine finds by its path from ctx."""

    def __init__(self, *path: str | int):
        self._path = path

    def __getattr__(self, name: str) -> NoReturn:
        steps = vars(self).get("_path", ())
        raise UnsupportedName(".".join(map(str, ["ctx", *steps])), name)

    def _get(self, name: str) -> Any:
        return _engine.ask("get", path=[*self._path, name])

    def _call(self, name: str, **arguments: object) -> bytes:
        path = [*self._path, name]
        return _engine.ask_for_bytes("call", path=path, arguments=arguments)


class _Field(Generic[T]):
    """An attribute that the engine is asked for."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, member: _Member, owner: type) -> T:
        return cast(T, member._get(self._name))


class _Child(Generic[P]):
    """A nested member, which is created on first use."""

    def __init__(self, kind: type[P]):
        self._kind = kind

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, member: _Member, owner: type) -> P:
        member._get(self._name)  # Fails if this kind of operation has none.
        child = self._kind(*member._path, self._name)
        return cast(P, vars(member).setdefault(self._name, child))


class _TypedMember(_Member):
    type = _Field[str]()
    type_hierarchy = _Field["list[str]"]()

    @cached_property
    def properties(self) -> NodeProperties:
        return NodeProperties(self._get("properties"))


class NodeContext(_TypedMember):
    id = _Field[str]()
    name = _Field[str]()
    number_of_instances = _Field[int]()


class NodeInstanceContext(_Member):
    id = _Field[str]()
    index = _Field[int]()

    @property
    def host_ip(self) -> str:
        _properties.send_all()
        return cast(str, self._get("host_ip"))

    @cached_property
    def _runtime_properties(self) -> RuntimeProperties:
        return RuntimeProperties([*self._path, "runtime_properties"])

    @property
    def runtime_properties(self) -> dict[str, Any]:
        return self._runtime_properties

    @runtime_properties.setter
    def runtime_properties(self, values: Mapping[str, Any]) -> None:
        self._runtime_properties.replace(values)

    @cached_property
    def relationships(self) -> list[RelationshipContext]:
        return [
            RelationshipContext(*self._path, "relationships", index)
            for index in range(self._get("relationships"))
        ]

    def update(self, on_conflict: Callable[..., Any] | None = None) -> None:
        """Stores the changes so far, and returns when they are durable.

        `on_conflict(ours, latest)` gives what to store. It is called again,
        with the latest values, whenever another operation was faster.
        """
        if not on_conflict:
            _properties.commit_all()
            return
        import copy

        properties = self._runtime_properties
        ours = copy.deepcopy(properties)
        seen, unchanged = None, 0
        # If reloads show no change, the conflict is in another instance.
        while unchanged < MAX_UNCHANGED_RELOADS:
            latest = copy.deepcopy(properties)
            properties.replace(on_conflict(copy.deepcopy(ours), latest))
            if _properties.commit_all():
                return
            time.sleep(unchanged / 100)
            properties.read("reload")
            unchanged = unchanged + 1 if properties == seen else 0
            seen = copy.deepcopy(properties)
        raise RecoverableError(CONFLICT)

    def refresh(self, force: bool = False) -> None:
        """Shows what the ctx command has written. Force drops changes."""
        if not force:
            _properties.send_all()
        self._runtime_properties.read("reload" if force else "get")


class RelationshipSubjectContext(_Member):
    node = _Child(NodeContext)
    instance = _Child(NodeInstanceContext)


class RelationshipContext(_TypedMember):
    target = _Child(RelationshipSubjectContext)


class EntityContext(_Member):
    id = _Field[str]()


class DeploymentContext(EntityContext):
    resource_tags = _Field["dict[str, Any]"]()
    tenant_name = constants.DEFAULT_TENANT_NAME

    @property
    def display_name(self) -> str:
        return cast(str, self._stored["display_name"])

    @property
    def creator(self) -> str:
        return cast(str, self._stored["created_by"])

    @cached_property
    def _stored(self) -> Mapping[str, Any]:
        from cloudify.manager import get_rest_client

        fields = ["display_name", "created_by"]
        return get_rest_client().deployments.get(self.id, _include=fields)


class ContextCapabilities:
    """The runtime properties of the instances that one is related to."""

    def __init__(self, instance: NodeInstanceContext):
        targets = [each.target.instance for each in instance.relationships]
        self._all = {each.id: each.runtime_properties for each in targets}

    def get_all(self) -> dict[str, dict[str, Any]]:
        return self._all

    def __contains__(self, key: object) -> bool:
        return any(key in each for each in self._all.values())

    def __getitem__(self, key: str) -> Any:
        found = [each[key] for each in self._all.values() if key in each]
        if len(found) != 1:
            raise NonRecoverableError(
                f"one related instance must have '{key}', not {len(found)}"
            )
        return found[0]


class PluginContext(_Member):
    name = _Field[str]()
    package_name = _Field["str | None"]()
    package_version = _Field["str | None"]()
    properties = _Field["dict[str, dict[str, Any]]"]()
    workdir = _Field[str]()


class BootstrapContext(Dict[str, Any]):
    """A dict whose keys are attributes too, and None where it has none."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        default = {"resources_prefix": "", "cloudify_agent": {}}.get(name)
        value = self.get(name, default)
        return BootstrapContext(value) if isinstance(value, dict) else value


class OperationContext(_Member):
    name = _Field[str]()
    relationship = _Field["str | None"]()
    retry_number = _Field[int]()
    max_retries = _Field[int]()
    # Plugins look here before they clean up after an operation.
    _operation_retry: OperationRetry | None = None

    def retry(
        self, message: object = None, retry_after: float | None = None
    ) -> None:
        """Asks for another attempt. The script goes on to its end."""
        self._call("retry", message=_text(message), retry_after=retry_after)
        self._operation_retry = OperationRetry(message, retry_after)


class CloudifyAgentContext(_Member):
    def init_script(self, agent_config: object = None) -> None:
        """A new host needs none: operations reach it over SSH."""


class CloudifyContext(RelationshipSubjectContext):
    source = _Child(RelationshipSubjectContext)
    target = _Child(RelationshipSubjectContext)
    blueprint = _Child(EntityContext)
    deployment = _Child(DeploymentContext)
    operation = _Child(OperationContext)
    plugin = _Child(PluginContext)
    type = _Field[str]()
    execution_id = _Field[str]()
    workflow_id = _Field[str]()
    workflow_parameters = _Field["dict[str, Any]"]()
    task_id = _Field[str]()
    task_name = _Field[str]()
    task_target = _Field[str]()
    resume = _Field[bool]()
    tenant_name = _Field[str]()
    provider_context = _Field["dict[str, Any]"]()
    agent = CloudifyAgentContext("agent")
    # Plugins that copy the script plugin's loop keep its state here.
    is_script_exception_defined = True
    _return_value: object = None

    @property
    def bootstrap_context(self) -> BootstrapContext:
        return BootstrapContext(self._get("bootstrap_context"))

    @property
    def capabilities(self) -> ContextCapabilities:
        side = self.operation.relationship
        runner = getattr(self, side) if side else self
        return ContextCapabilities(runner.instance)

    @cached_property
    def _context(self) -> dict[str, Any]:
        """Some keys of Cloudify's own record of the operation."""
        fields = ("execution_id", "workflow_id", "task_id", "task_name")
        return {
            "blueprint_id": self.blueprint.id,
            "deployment_id": self.deployment.id,
            "tenant": {"name": self.tenant_name},
            **{name: getattr(self, name) for name in fields},
        }

    def get_managers(self, network: str = "default") -> list[Any]:
        """The engine counts as one manager, on every network."""
        from cloudify.manager import get_rest_client

        return list(get_rest_client().manager.get_managers())

    @cached_property
    def logger(self) -> logging.Logger:
        # Imported late: it takes as long as all the rest of this package.
        from cloudify import _logging

        return _logging.logger(
            "ctx",
            lambda level, text: _Member("logger")._call(level, message=text),
        )

    def send_event(self, event: object) -> None:
        self._call("send_event", message=str(event))

    def abort_operation(self, message: object = None) -> None:
        """Fails the operation with no retry, once the script has ended."""
        self._call("abort_operation", message=_text(message))

    def retry_operation(
        self, message: object = None, retry_after: float | None = None
    ) -> None:
        """Asks for another attempt. The script goes on to its end."""
        self._call(
            "retry_operation", message=_text(message), retry_after=retry_after
        )

    def returns(self, value: object) -> None:
        self._call("returns", value=value)

    def get_resource(self, resource_path: str) -> bytes:
        return self._resource("get_resource", resource_path)

    def get_resource_and_render(
        self,
        resource_path: str,
        template_variables: Mapping[str, object] | None = None,
    ) -> bytes:
        return self._resource(
            "get_resource_and_render",
            resource_path,
            template_variables=_for_template(template_variables),
        )

    def download_resource(
        self, resource_path: str, target_path: str | None = None
    ) -> str:
        written = self._resource(
            "download_resource", resource_path, target_path=_text(target_path)
        )
        return os.fsdecode(written)

    def download_resource_and_render(
        self,
        resource_path: str,
        target_path: str | None = None,
        template_variables: Mapping[str, object] | None = None,
    ) -> str:
        written = self._resource(
            "download_resource_and_render",
            resource_path,
            target_path=_text(target_path),
            template_variables=_for_template(template_variables),
        )
        return os.fsdecode(written)

    def download_directory(
        self, directory_path: str, target_path: str | None = None
    ) -> str:
        """Copies what a folder of the blueprint holds, and says where to."""
        # The SDK sets this to ask for another blueprint, and has a fallback.
        own = self._context["blueprint_id"] == self.blueprint.id
        path = os.fspath(directory_path)
        files = own and _engine.ask("list_resources", folder=path)
        if not files:
            message = f"the blueprint has no folder '{path}'"
            raise HttpException(path, 404, message)
        folder = target_path or _engine.ask("download_folder")
        # As in Cloudify, only the path's first name is left out of the copy.
        top = path.partition("/")[0] or "."
        for name, executable in files.items():
            copy = os.path.join(folder, os.path.relpath(name, top))
            os.makedirs(os.path.dirname(copy), exist_ok=True)
            self.download_resource(name, copy)
            if executable:
                os.chmod(copy, os.stat(copy).st_mode | 0o100)
        return folder

    def _resource(self, name: str, path: str, **arguments: object) -> bytes:
        try:
            return self._call(name, resource_path=str(path), **arguments)
        except NonRecoverableError as error:
            raise HttpException(str(path), 404, str(error)) from None


def _text(value: object) -> str | None:
    return None if value is None else str(value)


def _for_template(variables: Mapping[str, object] | None) -> object:
    _properties.send_all()  # The template sees ctx as the script does.
    return json.loads(json.dumps(dict(variables or {}), default=str))
