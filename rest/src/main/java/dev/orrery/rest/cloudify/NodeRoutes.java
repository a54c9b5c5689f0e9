package dev.orrery.rest.cloudify;

import static dev.orrery.rest.cloudify.CloudifyConventions.ownership;

import dev.orrery.api.Orrery;
import dev.orrery.api.Refusal;
import dev.orrery.api.list.ListFields;
import dev.orrery.api.list.ListedNode;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.route.ApiRequest;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.support.Futures;
import dev.orrery.rest.view.FieldTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

record NodeRoutes(Orrery engine, TopologyCache topologies) {
  List<Route> all() {
    RestResource<ListedNode> resource = new RestResource<>(this::table);
    return List.of(
        Route.of(
            "GET /nodes",
            Role.VIEWER,
            resource.page(ListSource.of(ListFields.NODES, engine.lists()::nodes))));
  }

  private FieldTable<ListedNode> table(ApiRequest request) {
    Function<ListedNode, Value.Dict> planned =
        node ->
            (Value.Dict)
                topologies
                    .of(node.deploymentId(), node.topology())
                    .nodes()
                    .get(node.id())
                    .orElse(Value.Dict.EMPTY);
    FieldTable<ListedNode> table =
        new FieldTable<ListedNode>()
            .text("id", ListedNode::id)
            .text("deployment_id", ListedNode::deploymentId)
            .text("blueprint_id", ListedNode::blueprintId)
            .text("type", ListedNode::type);
    Stream.of("type_hierarchy", "host_id", "properties", "operations", "relationships")
        .forEach(
            name -> table.value(name, planned.andThen(it -> it.get(name).orElseGet(Value::none))));
    if (FunctionEvaluation.isAskedBy(request)) {
      table.value("properties", node -> evaluated(node, request));
    }
    return table
        .number("number_of_instances", ListedNode::instances)
        .number("planned_number_of_instances", ListedNode::instances)
        .number("actual_number_of_instances", ListedNode::instances)
        .number("actual_planned_number_of_instances", ListedNode::instances)
        .and(ownership(ListedNode::createdBy));
  }

  private Value evaluated(ListedNode node, ApiRequest request) {
    Map<String, Value> written = new LinkedHashMap<>();
    Plan plan = Futures.await(engine.deployments().topology(node.deploymentId())).plan();
    Optional.ofNullable(plan.nodes().get(node.id()))
        .orElseThrow(() -> Refusal.notFound("the node has just been removed"))
        .properties()
        .forEach((name, expression) -> written.put(name, expression.asWritten()));
    return FunctionEvaluation.of(
        new Value.Dict(written),
        request.on(engine).deployments(),
        node.deploymentId(),
        node.firstInstanceId());
  }
}
