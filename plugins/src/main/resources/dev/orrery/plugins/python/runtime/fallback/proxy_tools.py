"""For plugins that count on cloudify-common to bring this library.

They use it to recognise `ctx`. The real library is found first, if installed.
"""

from cloudify.exceptions import refuse_unknown
from cloudify.state import _ContextProxy as Proxy

__all__ = ["Proxy"]
__getattr__ = refuse_unknown(__name__)
