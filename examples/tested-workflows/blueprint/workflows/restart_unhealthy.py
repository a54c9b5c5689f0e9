"""Checks every web server, and restarts the unhealthy ones in turn."""

from cloudify.workflows import ctx

servers = ctx.get_node("web").instances
checks = [(web, web.execute_operation("health.check")) for web in servers]

for web, check in checks:
    if not check.get():
        ctx.logger.info("restarting %s", web.id)
        web.execute_operation("stop").get()
        web.execute_operation("start").get()
