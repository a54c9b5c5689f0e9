"""Lets code import Cloudify's packages by their later name, nativeedge.

The newest official plugins do, though what they require has only the old
names. A package that really has the later name is left alone.
"""

from __future__ import annotations

import sys
from types import ModuleType
from typing import TYPE_CHECKING, Sequence

if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec

LATER = "nativeedge"


class _RenamingFinder:
    def find_spec(
        self,
        name: str,
        path: Sequence[str] | None,
        target: ModuleType | None = None,
    ) -> ModuleSpec | None:
        top = name.partition(".")[0]
        if top.partition("_")[0] != LATER:
            return None
        from importlib import abc, import_module, machinery, util

        earlier = name.replace(LATER, "cloudify", 1)
        if machinery.PathFinder.find_spec(top) or not util.find_spec(earlier):
            return None

        class SameModule(abc.Loader):
            def exec_module(self, module: ModuleType) -> None:
                # A copy would have its own ctx, and its own exceptions.
                sys.modules[name] = import_module(earlier)

        return machinery.ModuleSpec(name, SameModule())


sys.meta_path.insert(0, _RenamingFinder())
