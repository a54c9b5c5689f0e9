"""Who may see an object."""

from cloudify.exceptions import refuse_unknown


class VisibilityState:
    PRIVATE = "private"
    TENANT = "tenant"
    GLOBAL = "global"
    STATES = [PRIVATE, TENANT, GLOBAL]


VISIBILITY_EXCEPT_PRIVATE = [VisibilityState.TENANT, VisibilityState.GLOBAL]
VISIBILITY_EXCEPT_GLOBAL = [VisibilityState.PRIVATE, VisibilityState.TENANT]

__getattr__ = refuse_unknown(__name__)
