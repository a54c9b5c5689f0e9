"""What the client raises. The server's error code picks the class."""

from __future__ import annotations

from cloudify.exceptions import refuse_unknown


class CloudifyClientError(Exception):
    """The server has refused a call."""

    ERROR_CODE: str | None = None

    def __init__(
        self,
        message: str,
        server_traceback: str | None = None,
        status_code: int = -1,
        error_code: str | None = None,
        response: object = None,
    ):
        super().__init__(message)
        self.message = message
        self.server_traceback = server_traceback
        self.status_code = status_code
        self.error_code = error_code
        self.response = response

    def __str__(self) -> str:
        has_status = self.status_code != -1
        return f"{self.status_code}: " * has_status + str(self.message)


class BlueprintInUseError(CloudifyClientError):
    ERROR_CODE = "blueprint_in_use"


class DeploymentEnvironmentCreationInProgressError(CloudifyClientError):
    ERROR_CODE = "deployment_environment_creation_in_progress_error"


class DeploymentEnvironmentCreationPendingError(CloudifyClientError):
    ERROR_CODE = "deployment_environment_creation_pending_error"


class DeploymentParentNotFound(CloudifyClientError):
    ERROR_CODE = "deployment_parent_not_found_error"


class DeploymentPluginNotFound(CloudifyClientError):
    ERROR_CODE = "deployment_plugin_not_found"


class ForbiddenError(CloudifyClientError):
    ERROR_CODE = "forbidden_error"


class ForbiddenWhileCancelling(CloudifyClientError):
    ERROR_CODE = "forbidden_while_cancelling"


class FunctionsEvaluationError(CloudifyClientError):
    ERROR_CODE = "functions_evaluation_error"


class IllegalExecutionParametersError(CloudifyClientError):
    ERROR_CODE = "illegal_execution_parameters_error"


class InvalidFilterRule(CloudifyClientError):
    ERROR_CODE = "invalid_filter_rule"


class MissingRequiredDeploymentInputError(CloudifyClientError):
    ERROR_CODE = "missing_required_deployment_input_error"


class NoSuchIncludeFieldError(CloudifyClientError):
    ERROR_CODE = "no_such_include_field_error"


class PluginInUseError(CloudifyClientError):
    ERROR_CODE = "plugin_in_use"


class UnknownDeploymentInputError(CloudifyClientError):
    ERROR_CODE = "unknown_deployment_input_error"


class UnknownDeploymentSecretError(CloudifyClientError):
    ERROR_CODE = "unknown_deployment_secret_error"


class UserUnauthorizedError(CloudifyClientError):
    ERROR_CODE = "unauthorized_error"


ERROR_MAPPING = {
    each.ERROR_CODE: each for each in CloudifyClientError.__subclasses__()
}

__getattr__ = refuse_unknown(__name__)
