"""Ends the server, which runs for as long as its program exists."""

import shutil

from cloudify import ctx

properties = ctx.instance.runtime_properties
if "home" in properties:
    shutil.rmtree(properties.pop("home"), ignore_errors=True)
    del properties["url"]
