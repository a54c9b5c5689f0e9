"""Restarts a node's instances in batches, and stops at an unhealthy one."""

from cloudify.exceptions import NonRecoverableError
from cloudify.workflows import ctx, parameters
from cloudify.workflows.tasks_graph import forkjoin

node = ctx.get_node(parameters.node_id)
if node is None:
    raise NonRecoverableError(f"there is no node '{parameters.node_id}'")
instances = list(node.instances)
graph = ctx.graph_mode()

for first in range(0, len(instances), parameters.batch_size):
    batch = instances[first:first + parameters.batch_size]
    ctx.logger.info("restarting %s", ", ".join(each.id for each in batch))

    checks = {each: each.execute_operation("health.check") for each in batch}
    for instance in batch:
        graph.sequence().add(
            forkjoin(*(
                link.execute_target_operation("unlink")
                for link in instance.relationships
            )),
            instance.execute_operation("stop"),
            instance.execute_operation("start"),
            checks[instance],
        )
    graph.execute()

    for instance in batch:
        if not checks[instance].get():
            raise NonRecoverableError(f"{instance.id} is not healthy")
        for link in instance.relationships:
            graph.add_task(link.execute_target_operation("establish"))
    graph.execute()
