"""Calls a plugin's MODULE.FUNCTION. On a host, a zip of packages follows."""

import sys

from cloudify import _operation, _script
from cloudify.state import ctx, ctx_parameters


def unpack(packages: str) -> None:
    import os
    import site
    import zipfile

    folder = packages + ".d"
    with zipfile.ZipFile(packages) as archive:
        for entry in archive.infolist():
            file = archive.extract(entry, folder)
            if entry.external_attr >> 16 & 0o100:
                os.chmod(file, 0o755)
    sys.path.insert(1, folder + "/lib")
    site.addsitedir(folder + "/lib")
    _script.add_to_paths(folder, folder + "/lib")


def call(name: str, *packages: str) -> object:
    for each in packages:
        unpack(each)
    return _script.call(_script.load_function(name), ctx, ctx_parameters)


if __name__ == "__main__":
    _operation.run(lambda: call(*sys.argv[1:]))
