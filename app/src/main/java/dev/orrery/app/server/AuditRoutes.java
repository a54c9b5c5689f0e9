package dev.orrery.app.server;

import dev.orrery.api.Digest;
import dev.orrery.api.Orrery;
import dev.orrery.api.audit.Audit;
import dev.orrery.api.audit.Difference;
import dev.orrery.api.audit.EventFilter;
import dev.orrery.app.Stages;
import dev.orrery.app.access.Role;
import dev.orrery.app.http.ApiError;
import dev.orrery.app.http.Given;
import dev.orrery.app.http.Request;
import dev.orrery.app.http.Response;
import dev.orrery.app.http.Route;
import dev.orrery.app.view.AuditViews;
import dev.orrery.app.web.Moments;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.commons.io.function.Uncheck;

/** A deployment's history, in the shapes that {@code orrery audit --json} prints. */
record AuditRoutes(Orrery engine, Secrecy secrecy) {
  private interface Question {
    Response ask(Audit audit, Request request) throws IOException;
  }

  List<Route> all() {
    return List.of(
        route("events", AuditRoutes::events),
        route(
            "state",
            (audit, request) ->
                request.answer(
                    AuditViews.of(
                        audit.state(
                            Moments.named(request.parameters().text("at").orElse("latest")))))),
        route("diff", AuditRoutes::diff),
        route("moments", (audit, request) -> request.answer(Moments.turningPoints(audit))),
        route("why", AuditRoutes::why),
        route(
            "verify",
            (audit, request) ->
                request.answer(
                    AuditViews.of(
                        audit.verify(request.parameters().text("expect").map(Digest::new))))),
        route(
            "timeline",
            (audit, request) ->
                request.answer(
                    AuditViews.of(audit.timeline(request.parameters().required("execution_id"))))),
        route("export", this::export),
        route(
            "report",
            (audit, request) ->
                written("text/html; charset=utf-8", audit::report).savedAs(request.id() + ".html")),
        Route.of("GET /deployments/{id}/stream", Role.VIEWER, this::stream),
        Route.of("DELETE /deployments/{id}/history", Role.ADMIN, this::purge));
  }

  private Route route(String name, Question question) {
    return Route.of(
        "GET /deployments/{id}/audit/" + name,
        Role.VIEWER,
        request -> question.ask(Stages.await(engine.audit(request.id())), request));
  }

  /** An export that was masked would not verify. */
  private Response export(Audit audit, Request request) throws IOException {
    return written(
            "application/x-ndjson",
            file -> {
              audit.export(file);
              if (!request.who().role().covers(Role.OPERATOR)
                  && Audit.ofExport(file).holdsInClear(secrecy)) {
                throw ApiError.forbidden(
                    "this export needs the role operator, since its blueprint holds a sensitive value");
              }
            })
        .savedAs(request.id() + ".jsonl");
  }

  private static Response events(Audit audit, Request request) throws IOException {
    Given given = request.parameters();
    EventFilter filter =
        new EventFilter(
            given.text("execution_id"),
            given.text("instance"),
            request.all("type"),
            given.text("since").map(Moments::time),
            given.text("until").map(Moments::time));
    return array(items -> audit.events(filter, event -> items.accept(AuditViews.of(event))));
  }

  private static Response diff(Audit audit, Request request) throws IOException {
    Given given = request.parameters();
    List<Difference> all =
        audit.diff(
            Moments.named(given.required("from")),
            Moments.named(given.text("to").orElse("latest")));
    return array(items -> all.forEach(each -> items.accept(AuditViews.of(each))));
  }

  private static Response why(Audit audit, Request request) throws IOException {
    Given given = request.parameters();
    return array(
        items ->
            audit.why(
                given.required("instance"),
                ValuePath.parse(given.required("property")),
                write -> items.accept(AuditViews.of(write))));
  }

  /** It may be too long to hold. */
  private static Response array(Consumer<Consumer<Value>> items) throws IOException {
    return Response.spooled(
        Response.JSON,
        file -> {
          try (Writer json = Files.newBufferedWriter(file)) {
            AtomicBoolean first = new AtomicBoolean(true);
            json.write("[");
            items.accept(
                item ->
                    Uncheck.run(
                        () -> json.write((first.getAndSet(false) ? "" : ",") + item.display())));
            json.write("]");
          }
        });
  }

  /** An audit writes only where there is no other file. */
  private static Response written(String mediaType, Consumer<Path> writer) throws IOException {
    return Response.spooled(
        mediaType,
        file -> {
          Files.delete(file);
          writer.accept(file);
        });
  }

  /** Server-sent events. A browser that reconnects sends the last position by itself. */
  private Response stream(Request request) {
    Given lastSeen =
        new Given(
            request
                .exchange()
                .header("Last-Event-ID")
                .map(id -> Value.Dict.EMPTY.with("Last-Event-ID", Value.of(id)))
                .orElse(Value.Dict.EMPTY));
    long after =
        lastSeen.number("Last-Event-ID").or(() -> request.parameters().number("after")).orElse(0L);
    return Response.feed(
        "text/event-stream",
        engine.activities().events(request.id(), after),
        event ->
            "id: %d\ndata: %s\n\n"
                .formatted(event.row().position(), AuditViews.of(event).display()),
        ":\n\n");
  }

  private Response purge(Request request) {
    Stages.await(engine.deployments().purge(request.id(), request.who().name()));
    return Response.empty();
  }
}
