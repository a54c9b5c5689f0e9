"""Calls a plugin's MODULE.FUNCTION. On a host, a zip of packages follows."""

import sys

from cloudify import _operation, _script
from cloudify.state import ctx, ctx_parameters


def unpack(packages: str) -> None:
    import site
    import zipfile

    folder = packages + ".d"
    with zipfile.ZipFile(packages) as archive:
        archive.extractall(folder)
    sys.path.insert(1, folder)
    site.addsitedir(folder)


def call(name: str, *packages: str) -> object:
    for each in packages:
        unpack(each)
    return _script.call(_script.function(name), ctx, ctx_parameters)


if __name__ == "__main__":
    _operation.run(lambda: call(*sys.argv[1:]))
