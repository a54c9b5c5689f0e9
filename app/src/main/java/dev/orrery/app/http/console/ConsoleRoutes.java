package dev.orrery.app.http.console;

import static dev.orrery.app.support.Futures.await;

import dev.orrery.api.Dependency;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.Orrery;
import dev.orrery.api.WorkflowInfo;
import dev.orrery.api.view.SharedViews;
import dev.orrery.app.access.Role;
import dev.orrery.app.http.core.ApiRequest;
import dev.orrery.app.http.core.ApiResponse;
import dev.orrery.app.http.core.RequestFields;
import dev.orrery.app.http.core.Route;
import dev.orrery.app.support.Futures;
import dev.orrery.app.view.JsonBuilder;
import dev.orrery.app.view.JsonViews;
import dev.orrery.dsl.api.CloudifyJson;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.Strings;

/** Each answers all that a page needs of one kind, in a size that does not follow the instances. */
public record ConsoleRoutes(Orrery engine, Secrecy secrecy) {
  private static final int USUAL_PAGE = 50;

  public List<Route> all() {
    return List.of(
        Route.of("GET /deployments", Role.VIEWER, this::list),
        Route.of(
            "GET /deployments/{id}/overview",
            Role.VIEWER,
            request ->
                masked(DeploymentOverview.of(engine, request.id(), request.parameters()).json())),
        Route.of("GET /deployments/{id}/changes", Role.VIEWER, this::changes),
        Route.of("GET /deployments/{id}/workflows", Role.VIEWER, this::workflows),
        Route.of(
            "GET /blueprints/{id}/inputs",
            Role.VIEWER,
            request ->
                masked(form(await(engine.blueprints().plan(request.id())).inputs(), request))),
        Route.of("GET /executions/{id}/log", Role.VIEWER, this::log));
  }

  /** For every role: a screen is seen by more people than the one who logged in. */
  private static ApiResponse masked(Value body) {
    return ApiResponse.json(200, Sensitives.mask(body));
  }

  private ApiResponse list(ApiRequest request) {
    RequestFields query = request.parameters();
    String search = query.text("_search").orElse("").strip();
    List<DeploymentInfo> fitting =
        await(engine.deployments().list()).stream().filter(each -> fits(each, search)).toList();
    List<Dependency> links = await(engine.deployments().dependencies());
    return masked(
        new JsonBuilder()
            .number("total", fitting.size())
            .list(
                "items",
                fitting.stream()
                    .skip(query.count("_offset").orElse(0))
                    .limit(query.count("_size").orElse(USUAL_PAGE))
                    .toList(),
                each -> row(each, links))
            .build());
  }

  private static boolean fits(DeploymentInfo deployment, String search) {
    return Stream.concat(
            Stream.of(deployment.id(), deployment.displayName(), deployment.blueprintId()),
            deployment.labels().stream()
                .flatMap(
                    each -> Stream.of(":", ": ").map(mark -> each.key() + mark + each.value())))
        .anyMatch(text -> Strings.CI.contains(text, search));
  }

  private Value row(DeploymentInfo deployment, List<Dependency> links) {
    Optional<Value> last =
        Futures.find(engine.executions().list(deployment.id()))
            .flatMap(all -> all.stream().reduce((earlier, later) -> later))
            .map(JsonViews.execution()::of);
    return SharedViews.deployment()
        .of(deployment)
        .with("execution", last.orElseGet(Value::none))
        .with("links", DeploymentOverview.linksOf(deployment.id(), links));
  }

  private ApiResponse changes(ApiRequest request) {
    String id = await(engine.deployments().get(request.id())).id();
    return ApiResponse.changes(
        changed -> engine.activities().watch(id, any -> changed.run())::close);
  }

  private ApiResponse workflows(ApiRequest request) {
    JsonBuilder all = new JsonBuilder();
    for (WorkflowInfo workflow : await(engine.executions().workflows(request.id()))) {
      all.value(workflow.id(), form(workflow.parameters(), request));
    }
    return masked(all.build());
  }

  /** The declarations, each of which says whether a form must conceal what is typed. */
  private Value form(Map<String, Parameter> declared, ApiRequest request) {
    boolean chooses = request.who().role().covers(Role.OPERATOR);
    JsonBuilder fields = new JsonBuilder();
    declared.forEach(
        (name, each) -> {
          Parameter shown = secrecy.masked(name, each);
          boolean sensitive = secrecy.covers(name, each.hidden()) || !shown.equals(each);
          // Whoever can send the form needs the valid values to choose from.
          Parameter offered = chooses ? shown.withConstraints(each.constraints()) : shown;
          fields.value(
              name, ((Value.Dict) CloudifyJson.of(offered)).with("sensitive", Value.of(sensitive)));
        });
    return fields.build();
  }

  private ApiResponse log(ApiRequest request) {
    LogTail tail = new LogTail(request.parameters());
    await(engine.activities().readExecution(request.id(), tail::offer));
    return masked(tail.view());
  }
}
