package dev.orrery.server;

import dev.orrery.api.Digest;
import dev.orrery.api.Orrery;
import dev.orrery.api.audit.Audit;
import dev.orrery.api.audit.Differences;
import dev.orrery.api.audit.EventFilter;
import dev.orrery.api.audit.Moment;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.route.ApiRequest;
import dev.orrery.rest.route.ApiResponse;
import dev.orrery.rest.route.RequestFields;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.support.Futures;
import dev.orrery.rest.view.AuditViews;
import dev.orrery.rest.view.FieldTable;
import dev.orrery.server.console.HistoryPoints;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.apache.commons.io.function.Uncheck;

/** A deployment's history, in the shapes that {@code orrery audit --json} prints. */
record AuditRoutes(Orrery engine, Secrecy secrecy) {
  private interface Handler {
    ApiResponse handle(Audit audit, ApiRequest request) throws IOException;
  }

  List<Route> all() {
    return List.of(
        route("events", AuditRoutes::events),
        json("state", (audit, query) -> AuditViews.of(audit.state(momentIn(query, "at")))),
        route("diff", AuditRoutes::diff),
        route("inputs", AuditRoutes::inputs),
        json("moments", (audit, query) -> HistoryPoints.sliderStops(audit)),
        route("why", AuditRoutes::why),
        json(
            "verify",
            (audit, query) -> AuditViews.of(audit.verify(query.text("expect").map(Digest::new)))),
        json(
            "timeline",
            (audit, query) -> AuditViews.of(audit.timeline(query.required("execution_id")))),
        route("export", this::export),
        route("report", AuditRoutes::report),
        Route.of("DELETE /deployments/{id}/history", Role.ADMIN, this::purge));
  }

  private Route route(String name, Handler handler) {
    return Route.of(
        "GET /deployments/{id}/audit/" + name,
        Role.VIEWER,
        request -> {
          Audit audit = Futures.await(engine.audit(request.id()));
          return handler.handle(isOperator(request) ? audit : audit.withoutTextOfFiles(), request);
        });
  }

  private Route json(String name, BiFunction<Audit, RequestFields, Value> answer) {
    return route(
        name, (audit, request) -> request.answer(answer.apply(audit, request.parameters())));
  }

  /** An export that was masked would not verify. */
  private ApiResponse export(Audit audit, ApiRequest request) throws IOException {
    boolean withFiles = request.parameters().isOn("with_files");
    if (withFiles && !isOperator(request)) {
      throw ApiError.forbidden("an export with the files needs the role operator");
    }
    Consumer<Path> export = withFiles ? audit::exportWithFiles : audit::export;
    return written(
            "application/x-ndjson",
            file -> {
              export.accept(file);
              if (!isOperator(request) && Audit.ofExport(file).holdsInClear(secrecy)) {
                throw ApiError.forbidden(
                    "this export needs the role operator, since its blueprint holds a sensitive value");
              }
            })
        .savedAs(request.id() + ".jsonl");
  }

  private static boolean isOperator(ApiRequest request) {
    return request.who().role().covers(Role.OPERATOR);
  }

  private static ApiResponse report(Audit audit, ApiRequest request) throws IOException {
    return written("text/html; charset=utf-8", audit::report).savedAs(request.id() + ".html");
  }

  private static ApiResponse events(Audit audit, ApiRequest request) throws IOException {
    EventFilter filter = filterOf(request);
    return array(AuditViews.event(), reader -> audit.events(filter, reader));
  }

  private static ApiResponse inputs(Audit audit, ApiRequest request) throws IOException {
    EventFilter filter = filterOf(request);
    return array(AuditViews.inputs(), reader -> audit.inputs(filter, reader));
  }

  private static EventFilter filterOf(ApiRequest request) {
    RequestFields fields = request.parameters();
    return new EventFilter(
        fields.text("execution_id"),
        fields.text("instance"),
        request.all("type"),
        fields.text("since").map(HistoryPoints::time),
        fields.text("until").map(HistoryPoints::time));
  }

  private static ApiResponse diff(Audit audit, ApiRequest request) {
    RequestFields query = request.parameters();
    Differences all =
        audit.compare(HistoryPoints.named(query.required("from")), momentIn(query, "to"));
    return ApiResponse.json(200, AuditViews.of(all));
  }

  private static Moment momentIn(RequestFields query, String name) {
    return HistoryPoints.named(query.text(name).orElse("latest"));
  }

  private static ApiResponse why(Audit audit, ApiRequest request) throws IOException {
    RequestFields fields = request.parameters();
    String instance = fields.required("instance");
    ValuePath property = ValuePath.parse(fields.required("property"));
    return array(AuditViews.write(), reader -> audit.why(instance, property, reader));
  }

  /** It may be too long to hold. */
  private static <T> ApiResponse array(FieldTable<T> table, Consumer<Consumer<T>> items)
      throws IOException {
    return ApiResponse.spooled(
        ApiResponse.JSON,
        file -> {
          try (Writer json = Files.newBufferedWriter(file)) {
            AtomicBoolean first = new AtomicBoolean(true);
            json.write("[");
            items.accept(
                item -> {
                  String separator = first.getAndSet(false) ? "" : ",";
                  Uncheck.run(() -> json.write(separator + table.of(item).display()));
                });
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

  private ApiResponse purge(ApiRequest request) {
    Futures.await(request.on(engine).deployments().purge(request.id(), request.who().name()));
    return ApiResponse.empty();
  }
}
