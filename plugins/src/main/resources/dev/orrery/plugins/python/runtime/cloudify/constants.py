"""Names that plugins compare with."""

from cloudify.exceptions import refuse_unknown

DEPLOYMENT = "deployment"
NODE_INSTANCE = "node-instance"
RELATIONSHIP_INSTANCE = "relationship-instance"
COMPUTE_NODE_TYPE = "cloudify.nodes.Compute"
DEFAULT_TENANT_NAME = "default_tenant"

AGENT_INSTALL_METHOD_NONE = "none"
AGENT_INSTALL_METHOD_REMOTE = "remote"
AGENT_INSTALL_METHOD_INIT_SCRIPT = "init_script"
AGENT_INSTALL_METHOD_PROVIDED = "provided"
AGENT_INSTALL_METHOD_PLUGIN = "plugin"
AGENT_INSTALL_METHODS_SCRIPTS = ["init_script", "provided", "plugin"]
AGENT_INSTALL_METHODS = ["none", "remote", *AGENT_INSTALL_METHODS_SCRIPTS]

__getattr__ = refuse_unknown(__name__)
