from cloudify import ctx

properties = ctx.instance.runtime_properties
properties["running"] = True
properties["starts"] = properties.get("starts", 0) + 1
