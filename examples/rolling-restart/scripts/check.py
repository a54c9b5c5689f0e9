from cloudify import ctx

ctx.returns(ctx.instance.runtime_properties["running"])
