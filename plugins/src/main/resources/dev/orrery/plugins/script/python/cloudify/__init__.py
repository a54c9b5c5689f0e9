"""What Cloudify's Python scripts import, answered by Orrery."""

from cloudify.state import ctx

__all__ = ["ctx"]
