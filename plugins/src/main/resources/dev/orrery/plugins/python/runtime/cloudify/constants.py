"""Names that plugins compare with."""

from cloudify.exceptions import lacks

NODE_INSTANCE = "node-instance"
RELATIONSHIP_INSTANCE = "relationship-instance"
COMPUTE_NODE_TYPE = "cloudify.nodes.Compute"

__getattr__ = lacks(__name__)
