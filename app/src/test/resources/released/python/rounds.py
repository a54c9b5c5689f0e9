from cloudify.workflows import ctx, parameters

(counter,) = ctx.get_node("counter").instances
ctx.logger.info("Starting the rounds")
kwargs = {"note": parameters.note, "more": [1, 2.5, None, {"ü": True}]}
count = counter.execute_operation("rounds.first", kwargs=kwargs).get()
graph = ctx.graph_mode()
graph.sequence().add(
    counter.send_event("half-way"),
    counter.execute_operation("rounds.second", kwargs={"note": count}),
)
graph.execute()
graph.add_task(counter.execute_operation("rounds.third"))
graph.execute()
