"""The client, with one member for each kind of object."""

from __future__ import annotations

from typing import Mapping, NoReturn

from cloudify.exceptions import UnsupportedName, refuse_unknown
from cloudify_rest_client import blueprints, deployment_updates, deployments
from cloudify_rest_client import events, execution_schedules, executions
from cloudify_rest_client import manager, node_instances, nodes, secrets
from cloudify_rest_client import tokens
from cloudify_rest_client._api import API_VERSION, Request, Response, Transport

TIMEOUT_SECONDS = 300


class Client:
    """Makes its requests through any transport."""

    def __init__(self, via: Transport):
        self.blueprints = blueprints.BlueprintsClient(via, "blueprints")
        self.deployments = deployments.DeploymentsClient(via, "deployments")
        self.deployments_labels = deployments.LabelsClient(
            via, "deployments_labels"
        )
        self.deployment_updates = deployment_updates.DeploymentUpdatesClient(
            via, "deployment_updates"
        )
        self.events = events.EventsClient(via, "events")
        self.executions = executions.ExecutionsClient(via, "executions")
        self.execution_schedules = execution_schedules.SchedulesClient(
            via, "execution_schedules"
        )
        self.manager = manager.ManagerClient(via, "manager")
        self.nodes = nodes.NodesClient(via, "nodes")
        self.node_instances = node_instances.NodeInstancesClient(
            via, "node_instances"
        )
        self.secrets = secrets.SecretsClient(via, "secrets")
        self.tokens = tokens.TokensClient(via, "tokens")

    def __getattr__(self, name: str) -> NoReturn:
        raise UnsupportedName("REST client", name)


class CloudifyClient(Client):
    """The client of a server that is reached over HTTP."""

    def __init__(
        self,
        host: str = "localhost",
        port: int | None = None,
        protocol: str = "http",
        api_version: str = API_VERSION,
        headers: Mapping[str, str] | None = None,
        query_params: Mapping[str, str] | None = None,
        cert: str | None = None,
        trust_all: bool = False,
        username: str | None = None,
        password: str | None = None,
        token: str | None = None,
        tenant: str | None = None,
        timeout: float | None = None,
    ):
        # Imported late: TLS and HTTP take longer than most operations do.
        import base64

        from cloudify_rest_client import _http

        sent = dict(headers or {})
        if username and password:
            login = base64.b64encode(f"{username}:{password}".encode())
            sent["Authorization"] = "Basic " + login.decode()
        if token:
            sent["Authentication-Token"] = token
        if tenant:
            sent["Tenant"] = tenant
        always = {name: [it] for name, it in (query_params or {}).items()}
        origin = f"{protocol}://{host}" + (f":{port}" if port else "")

        def over_http(request: Request) -> Response:
            path = [
                api_version if index == 0 and it == API_VERSION else it
                for index, it in enumerate(request.path)
            ]
            return _http.exchange(
                request._replace(path=path, query={**always, **request.query}),
                origin,
                sent,
                cert,
                trust_all,
                timeout or TIMEOUT_SECONDS,
            )

        super().__init__(over_http)


__getattr__ = refuse_unknown(__name__)
