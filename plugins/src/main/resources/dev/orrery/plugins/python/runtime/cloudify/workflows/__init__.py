"""What a workflow's script imports."""

from cloudify.state import workflow_parameters as parameters
from cloudify.workflows import api
from cloudify.workflows.workflow_context import CloudifyWorkflowContext

ctx = CloudifyWorkflowContext()

__all__ = ["api", "ctx", "parameters"]
