"""Starts the server in the background, on a socket that listens already."""

import os
import socket
import subprocess
import sys
import tempfile

from cloudify import ctx
from cloudify.state import ctx_parameters as inputs

home = tempfile.mkdtemp(prefix="orrery-cellar.")
program = ctx.download_resource("server.py", os.path.join(home, "server.py"))
with socket.create_server((inputs["address"], 0)) as listener:
    subprocess.Popen(
        [sys.executable, program, str(listener.fileno())],
        env={**os.environ, **inputs["environment"]},
        pass_fds=[listener.fileno()],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    url = "http://%s:%d" % listener.getsockname()
ctx.instance.runtime_properties.update(home=home, url=url)
