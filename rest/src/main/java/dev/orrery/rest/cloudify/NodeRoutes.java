package dev.orrery.rest.cloudify;

import static dev.orrery.rest.cloudify.CloudifyConventions.ownership;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.DeploymentSummary;
import dev.orrery.api.Deployments;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.CloudifyJson;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;

record NodeRoutes(Deployments deployments, TopologyCache topologies) {
  private record Row(DeploymentSummary deployment, String id) {
    DeploymentInfo info() {
      return deployment.info();
    }
  }

  List<Route> all() {
    RestResource<Row> resource = new RestResource<>(this::table);
    return List.of(Route.of("GET /nodes", Role.VIEWER, resource.list(this::rows)));
  }

  private FieldTable<Row> table(ApiRequest request) {
    RequestCache<Map<String, Value.Dict>> nodes = new RequestCache<>(this::nodesOf);
    Function<Row, Value.Dict> planned =
        row -> nodes.apply(row.info().id()).getOrDefault(row.id(), Value.Dict.EMPTY);

    FieldTable<Row> table =
        new FieldTable<Row>()
            .text("id", Row::id)
            .text("deployment_id", each -> each.info().id())
            .text("blueprint_id", each -> each.info().blueprintId());
    Stream.of("type", "type_hierarchy", "host_id", "properties", "operations", "relationships")
        .forEach(
            name -> table.value(name, planned.andThen(it -> it.get(name).orElseGet(Value::none))));
    if (FunctionEvaluation.isAskedBy(request)) {
      table.value("properties", this::evaluated);
    }
    return table
        .number("number_of_instances", this::count)
        .number("planned_number_of_instances", this::count)
        .number("actual_number_of_instances", this::count)
        .number("actual_planned_number_of_instances", this::count)
        .and(ownership(each -> each.info().createdBy()));
  }

  private Value evaluated(Row node) {
    Map<String, Value> written = new LinkedHashMap<>();
    Plan plan = Futures.await(deployments.topology(node.info().id())).plan();
    Optional.ofNullable(plan.nodes().get(node.id()))
        .orElseThrow(() -> Refusal.notFound("the node has just been removed"))
        .properties()
        .forEach((name, expression) -> written.put(name, expression.asWritten()));
    return FunctionEvaluation.of(
        new Value.Dict(written),
        deployments,
        node.info().id(),
        membersOf(node).map(TopologyCache.Member::id).findFirst());
  }

  private long count(Row node) {
    return membersOf(node).count();
  }

  private Stream<TopologyCache.Member> membersOf(Row node) {
    return topologies.of(node.deployment()).members().stream()
        .filter(member -> member.nodeId().equals(node.id()));
  }

  private Stream<Row> rows(ApiRequest request) {
    return topologies.summaries(request.all("deployment_id")).stream()
        .flatMap(
            each ->
                topologies.find(each).stream()
                    .flatMap(outline -> outline.nodeIds().stream())
                    .map(id -> new Row(each, id)));
  }

  private Map<String, Value.Dict> nodesOf(String deploymentId) {
    return topologies
        .topologyOf(deploymentId)
        .flatMap(topology -> CloudifyJson.of(topology.plan()).get("nodes"))
        .stream()
        .flatMap(nodes -> ((Value.Items) nodes).values().stream())
        .map(Value.Dict.class::cast)
        .collect(Collectors.toMap(node -> node.get("id").orElseThrow().display(), node -> node));
  }
}
