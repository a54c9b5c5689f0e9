package dev.orrery.server.console;

import static dev.orrery.rest.support.Futures.await;

import dev.orrery.api.Dependency;
import dev.orrery.api.Orrery;
import dev.orrery.api.WorkflowInfo;
import dev.orrery.api.list.Condition;
import dev.orrery.api.list.ListQuery;
import dev.orrery.api.list.ListedDeployment;
import dev.orrery.api.list.ListedExecution;
import dev.orrery.api.list.ResultPage;
import dev.orrery.dsl.api.CloudifyJson;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.route.ApiRequest;
import dev.orrery.rest.route.ApiResponse;
import dev.orrery.rest.route.RequestFields;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.view.JsonBuilder;
import dev.orrery.rest.view.JsonViews;
import dev.orrery.rest.view.SharedViews;
import dev.orrery.server.http.StreamedResponses;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The data of the console's pages. No answer grows with the number of instances. */
public record ConsoleRoutes(Orrery engine, Secrecy secrecy) {
  private static final int USUAL_PAGE = 50;

  public List<Route> all() {
    return List.of(
        masked("GET /deployments", this::list),
        masked(
            "GET /deployments/{id}/overview",
            request -> DeploymentOverview.of(engine, request.id(), request.parameters())),
        Route.of("GET /deployments/{id}/changes", Role.VIEWER, this::changes),
        masked("GET /deployments/{id}/workflows", this::workflows),
        masked(
            "GET /blueprints/{id}/inputs",
            request -> form(await(engine.blueprints().plan(request.id())).inputs(), request)),
        masked("GET /executions/{id}/log", this::log));
  }

  /** Masks for every role: a screen is seen by more people than the one who logged in. */
  private static Route masked(String line, Function<ApiRequest, Value> answer) {
    return Route.of(
        line,
        Role.VIEWER,
        request -> ApiResponse.json(200, Sensitives.mask(answer.apply(request))));
  }

  private Value list(ApiRequest request) {
    RequestFields query = request.parameters();
    String search = query.text("_search").orElse("").strip();
    ListQuery fitting =
        search.isEmpty()
            ? ListQuery.where()
            : ListQuery.where(Condition.of("keywords", Condition.Operator.SEARCH, search));
    int offset = query.count("_offset").orElse(0);
    int size = query.count("_size").orElse(USUAL_PAGE);
    ResultPage<ListedDeployment> page =
        await(engine.lists().deployments(fitting.page(offset, size)));
    List<Dependency> links = await(engine.deployments().dependencies());
    List<String> ids =
        page.items().stream().flatMap(each -> each.latestExecutionId().stream()).toList();
    Map<String, Value> latest = new HashMap<>();
    for (ListedExecution each :
        await(
                engine
                    .lists()
                    .executions(
                        ListQuery.where(new Condition("id", Condition.Operator.ANY_OF, ids))))
            .items()) {
      // A list shows no parameters, which may be large.
      latest.put(
          each.execution().deploymentId(),
          JsonViews.execution().of(each.execution()).without("parameters"));
    }
    return new JsonBuilder()
        .number("total", page.total())
        .list(
            "items",
            page.items(),
            each ->
                SharedViews.listedDeployment()
                    .of(each)
                    .with("execution", latest.getOrDefault(each.info().id(), Value.none()))
                    .with("links", DeploymentOverview.linksOf(each.info().id(), links)))
        .build();
  }

  private ApiResponse changes(ApiRequest request) {
    String id = await(engine.deployments().get(request.id())).id();
    return StreamedResponses.changes(
        changed -> engine.activities().watch(id, any -> changed.run())::close);
  }

  private Value workflows(ApiRequest request) {
    JsonBuilder all = new JsonBuilder();
    for (WorkflowInfo workflow : await(engine.executions().workflows(request.id()))) {
      all.value(workflow.id(), form(workflow.parameters(), request));
    }
    return all.build();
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

  private Value log(ApiRequest request) {
    LogTail tail = new LogTail(request.parameters());
    await(engine.activities().readExecution(request.id(), tail::offer));
    return tail.json();
  }
}
