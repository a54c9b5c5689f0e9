package dev.orrery.app.server;

import dev.orrery.api.Digest;
import dev.orrery.api.Orrery;
import dev.orrery.api.audit.Audit;
import dev.orrery.api.audit.Difference;
import dev.orrery.api.audit.EventFilter;
import dev.orrery.app.access.Role;
import dev.orrery.app.http.console.HistoryPoints;
import dev.orrery.app.http.core.ApiError;
import dev.orrery.app.http.core.ApiRequest;
import dev.orrery.app.http.core.ApiResponse;
import dev.orrery.app.http.core.RequestFields;
import dev.orrery.app.http.core.Route;
import dev.orrery.app.support.Futures;
import dev.orrery.app.view.AuditViews;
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
    ApiResponse ask(Audit audit, ApiRequest request) throws IOException;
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
                            HistoryPoints.named(
                                request.parameters().text("at").orElse("latest")))))),
        route("diff", AuditRoutes::diff),
        route("moments", (audit, request) -> request.answer(HistoryPoints.turningPoints(audit))),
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
        request -> question.ask(Futures.await(engine.audit(request.id())), request));
  }

  /** An export that was masked would not verify. */
  private ApiResponse export(Audit audit, ApiRequest request) throws IOException {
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

  private static ApiResponse events(Audit audit, ApiRequest request) throws IOException {
    RequestFields fields = request.parameters();
    EventFilter filter =
        new EventFilter(
            fields.text("execution_id"),
            fields.text("instance"),
            request.all("type"),
            fields.text("since").map(HistoryPoints::time),
            fields.text("until").map(HistoryPoints::time));
    return array(items -> audit.events(filter, event -> items.accept(AuditViews.of(event))));
  }

  private static ApiResponse diff(Audit audit, ApiRequest request) throws IOException {
    RequestFields fields = request.parameters();
    List<Difference> all =
        audit.diff(
            HistoryPoints.named(fields.required("from")),
            HistoryPoints.named(fields.text("to").orElse("latest")));
    return array(items -> all.forEach(each -> items.accept(AuditViews.of(each))));
  }

  private static ApiResponse why(Audit audit, ApiRequest request) throws IOException {
    RequestFields fields = request.parameters();
    return array(
        items ->
            audit.why(
                fields.required("instance"),
                ValuePath.parse(fields.required("property")),
                write -> items.accept(AuditViews.of(write))));
  }

  /** It may be too long to hold. */
  private static ApiResponse array(Consumer<Consumer<Value>> items) throws IOException {
    return ApiResponse.spooled(
        ApiResponse.JSON,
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
  private static ApiResponse written(String mediaType, Consumer<Path> writer) throws IOException {
    return ApiResponse.spooled(
        mediaType,
        file -> {
          Files.delete(file);
          writer.accept(file);
        });
  }

  /** Server-sent events. A browser that reconnects sends the last position by itself. */
  private ApiResponse stream(ApiRequest request) {
    RequestFields lastSeen =
        new RequestFields(
            request
                .incoming()
                .header("Last-Event-ID")
                .map(id -> Value.Dict.EMPTY.with("Last-Event-ID", Value.of(id)))
                .orElse(Value.Dict.EMPTY));
    long after =
        lastSeen.number("Last-Event-ID").or(() -> request.parameters().number("after")).orElse(0L);
    return ApiResponse.feed(
        "text/event-stream",
        engine.activities().events(request.id(), after),
        event ->
            "id: %d\ndata: %s\n\n"
                .formatted(event.row().position(), AuditViews.of(event).display()),
        ":\n\n");
  }

  private ApiResponse purge(ApiRequest request) {
    Futures.await(engine.deployments().purge(request.id(), request.who().name()));
    return ApiResponse.empty();
  }
}
