"""Names that plugins compare with."""

from cloudify.exceptions import refuse_unknown

NODE_INSTANCE = "node-instance"
RELATIONSHIP_INSTANCE = "relationship-instance"
COMPUTE_NODE_TYPE = "cloudify.nodes.Compute"

__getattr__ = refuse_unknown(__name__)
