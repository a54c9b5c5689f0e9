"""What Cloudify's Python scripts import, answered by Orrery."""

import sys

if sys.version_info < (3, 8):
    sys.exit("scripts need Python 3.8 or later, not " + sys.version.split()[0])

from cloudify.exceptions import lacks
from cloudify.state import ctx

__all__ = ["ctx"]
__getattr__ = lacks(__name__)
