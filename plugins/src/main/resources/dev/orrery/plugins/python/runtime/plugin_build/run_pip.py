"""Runs pip, which sees no requirement on one of Cloudify's own packages.

No option of pip's does that, and no installed version would satisfy an upper
limit or a URL in the requirements of a requirement.
"""

from __future__ import annotations

import importlib
import os
import runpy
import sys
from typing import Any, Callable, Iterable


def hide(is_hidden: Callable[[str], bool]) -> None:
    try:
        metadata = importlib.import_module("pip._internal.metadata")
        package = metadata.select_backend().Distribution
        listed = package.iter_dependencies
    except (ImportError, AttributeError):
        # Before 22.1, pip has only the installed stand-ins to go by.
        return

    def iter_dependencies(*args: Any, **kwargs: Any) -> Iterable[Any]:
        needs = listed(*args, **kwargs)
        return [each for each in needs if not is_hidden(each.name)]

    package.iter_dependencies = iter_dependencies


if __name__ == "__main__":
    sys.path[0] = os.path.dirname(sys.path[0])
    from plugin_build.requirements import is_provided

    del sys.path[0]
    hide(is_provided)
    runpy.run_module("pip", run_name="__main__", alter_sys=True)
