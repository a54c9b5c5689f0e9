from cloudify import ctx

ctx.target.instance.runtime_properties[ctx.source.instance.id] = "drained"
