package dev.orrery.app.http.cloudify;

import dev.orrery.api.DeploymentSummary;
import dev.orrery.app.access.Role;
import dev.orrery.app.http.core.ApiRequest;
import dev.orrery.app.http.core.ApiResponse;
import dev.orrery.app.http.core.Route;
import dev.orrery.dsl.api.CloudifyJson;
import dev.orrery.dsl.api.value.Value;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

record NodeRoutes(TopologyCache directory) {
  private record Row(DeploymentSummary deployment, String id) {}

  List<Route> all() {
    return List.of(Route.of("GET /nodes", Role.VIEWER, this::list));
  }

  private ApiResponse list(ApiRequest request) {
    RequestCache<Map<String, Value.Dict>> nodes = new RequestCache<>(this::nodesOf);
    FieldTable<Row> resource =
        new FieldTable<Row>()
            .text("id", Row::id)
            .text("deployment_id", each -> each.deployment().info().id())
            .text("blueprint_id", each -> each.deployment().info().blueprintId());
    for (String name :
        List.of("type", "type_hierarchy", "host_id", "properties", "operations", "relationships")) {
      resource.value(
          name,
          each ->
              nodes
                  .apply(each.deployment().info().id())
                  .getOrDefault(each.id(), Value.Dict.EMPTY)
                  .get(name)
                  .orElseGet(Value::none));
    }
    for (String name :
        List.of(
            "number_of_instances",
            "planned_number_of_instances",
            "actual_number_of_instances",
            "actual_planned_number_of_instances")) {
      resource.number(
          name,
          each ->
              directory.of(each.deployment()).members().stream()
                  .filter(member -> member.nodeId().equals(each.id()))
                  .count());
    }
    return resource
        .ownedBy(each -> each.deployment().info().createdBy())
        .list(
            request,
            directory.summaries(request.all("deployment_id")).stream()
                .flatMap(
                    each ->
                        directory.find(each).stream()
                            .flatMap(outline -> outline.nodeIds().stream())
                            .map(id -> new Row(each, id))));
  }

  private Map<String, Value.Dict> nodesOf(String deploymentId) {
    return directory.topologyOf(deploymentId).stream()
        .flatMap(
            topology ->
                ((Value.Items) CloudifyJson.of(topology.plan()).get("nodes").orElseThrow())
                    .values().stream())
        .map(Value.Dict.class::cast)
        .collect(Collectors.toMap(node -> node.get("id").orElseThrow().display(), node -> node));
  }
}
