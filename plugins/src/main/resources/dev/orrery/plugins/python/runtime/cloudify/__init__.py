"""What Cloudify's Python scripts import, answered by Orrery."""

import gc
import sys

if sys.version_info < (3, 8):
    sys.exit("scripts need Python 3.8 or later, not " + sys.version.split()[0])

# Every operation imports this package, from a private folder. Compiling it
# each time, or collecting garbage in it, would cost more than most of them do.
_users_choice, sys.dont_write_bytecode = sys.dont_write_bytecode, False
gc.disable()
try:
    from cloudify import _folders, _operation, _renamed  # noqa: F401
    from cloudify import decorators  # noqa: F401
    from cloudify.exceptions import refuse_unknown
    from cloudify.state import ctx
finally:
    sys.dont_write_bytecode = _users_choice
    gc.freeze()
    gc.enable()

__all__ = ["ctx"]
__getattr__ = refuse_unknown(__name__)
