package dev.orrery.app.web;

import static dev.orrery.app.Stages.await;

import dev.orrery.api.Dependency;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.Orrery;
import dev.orrery.api.WorkflowInfo;
import dev.orrery.app.Stages;
import dev.orrery.app.access.Role;
import dev.orrery.app.http.Given;
import dev.orrery.app.http.Request;
import dev.orrery.app.http.Response;
import dev.orrery.app.http.Route;
import dev.orrery.app.view.Fields;
import dev.orrery.app.view.Views;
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
            request -> masked(Overview.of(engine, request.id(), request.parameters()).view())),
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
  private static Response masked(Value body) {
    return Response.json(200, Sensitives.mask(body));
  }

  private Response list(Request request) {
    Given given = request.parameters();
    String search = given.text("_search").orElse("").strip();
    List<DeploymentInfo> fitting =
        await(engine.deployments().list()).stream().filter(each -> fits(each, search)).toList();
    List<Dependency> links = await(engine.deployments().dependencies());
    return masked(
        new Fields()
            .number("total", fitting.size())
            .list(
                "items",
                fitting.stream()
                    .skip(given.count("_offset").orElse(0))
                    .limit(given.count("_size").orElse(USUAL_PAGE))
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
        Stages.find(engine.executions().list(deployment.id()))
            .flatMap(all -> all.stream().reduce((earlier, later) -> later))
            .map(Views::of);
    return Views.of(deployment)
        .with("execution", last.orElseGet(Value::none))
        .with("links", Overview.linksOf(deployment.id(), links));
  }

  private Response changes(Request request) {
    String id = await(engine.deployments().get(request.id())).id();
    return Response.changes(changed -> engine.activities().watch(id, any -> changed.run())::close);
  }

  private Response workflows(Request request) {
    Fields all = new Fields();
    for (WorkflowInfo workflow : await(engine.executions().workflows(request.id()))) {
      all.value(workflow.id(), form(workflow.parameters(), request));
    }
    return masked(all.build());
  }

  /** The declarations, each of which says whether a form must conceal what is typed. */
  private Value form(Map<String, Parameter> declared, Request request) {
    boolean chooses = request.who().role().covers(Role.OPERATOR);
    Fields fields = new Fields();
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

  private Response log(Request request) {
    LogTail tail = new LogTail(request.parameters());
    await(engine.activities().readExecution(request.id(), tail::offer));
    return masked(tail.view());
  }
}
