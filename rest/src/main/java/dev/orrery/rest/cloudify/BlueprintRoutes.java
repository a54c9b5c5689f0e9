package dev.orrery.rest.cloudify;

import static dev.orrery.rest.cloudify.CloudifyConventions.ownership;
import static dev.orrery.rest.support.Futures.await;

import com.typesafe.config.Config;
import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.InvalidInput;
import dev.orrery.api.Label;
import dev.orrery.api.Orrery;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.CloudifyJson;
import dev.orrery.dsl.api.Diagnostics;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.bundle.BlueprintSource;
import dev.orrery.dsl.api.imports.StoredImports;
import dev.orrery.dsl.api.imports.UploadedBlueprint;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.cloudify.CloudifyBlueprints.Upload;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.route.ApiRequest;
import dev.orrery.rest.route.ApiResponse;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.support.Futures;
import dev.orrery.rest.support.Tarball;
import dev.orrery.rest.view.FieldTable;
import dev.orrery.rest.view.JsonViews;
import dev.orrery.rest.view.SharedViews;
import java.io.IOException;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.commons.io.function.Uncheck;

record BlueprintRoutes(
    Orrery engine, CloudifyBlueprints uploads, Secrecy secrecy, Config settings) {
  private static final String INVALID = "invalid_blueprint_error";

  List<Route> all() {
    RestResource<Upload> resource = new RestResource<>(this::table);
    return List.of(
        Route.of("GET /blueprints", Role.VIEWER, resource.list(any -> uploads.all())),
        Route.of(
            "POST /searches/blueprints",
            Role.VIEWER,
            resource.search(any -> uploads.all(), this::labelsOf)),
        Route.of("GET /blueprints/{id}", Role.VIEWER, resource.one(it -> uploads.get(it.id()))),
        Route.of("GET /blueprints/{id}/archive", Role.OPERATOR, this::archive),
        Route.of("PUT /blueprints/{id}", Role.OPERATOR, resource.after(201, this::upload))
            .as(Route.Kind.UPLOAD),
        Route.of(
                "PUT /blueprints/{id}/validate",
                Role.OPERATOR,
                request -> UploadForm.of(request, settings).open(this::validate))
            .as(Route.Kind.UPLOAD),
        Route.of("DELETE /blueprints/{id}", Role.OPERATOR, this::delete));
  }

  private FieldTable<Upload> table(ApiRequest request) {
    Role role = request.who().role();
    UnaryOperator<Plan> shown = role.covers(Role.OPERATOR) ? plan -> plan : secrecy::masked;
    FieldTable<ExecutionInfo> idOnly = JsonViews.execution().only("id");
    return new FieldTable<Upload>()
        .text("id", each -> each.note().id())
        .text("state", each -> each.blueprint().isPresent() ? "uploaded" : "invalid")
        .optional("error", each -> each.note().errorFor(role))
        .optional("description", each -> each.blueprint().flatMap(BlueprintInfo::description))
        .text("main_file_name", each -> each.note().mainFile())
        .value(
            "plan",
            each -> planOf(each).map(shown).<Value>map(CloudifyJson::of).orElseGet(Value::none))
        .list("labels", this::labelsOf, SharedViews.label())
        .value("upload_execution", each -> idOnly.of(CloudifyExecutions.of(each, role).execution()))
        .time("created_at", each -> each.note().createdAt())
        .time("updated_at", each -> each.note().createdAt())
        .constant(Value.none(), "error_traceback")
        .constant(Value.of(false), "is_hidden")
        .and(ownership(each -> each.note().createdBy()));
  }

  private Optional<Plan> planOf(Upload upload) {
    return upload.blueprint().flatMap(each -> Futures.find(engine.blueprints().plan(each.id())));
  }

  private List<Label> labelsOf(Upload upload) {
    Set<Label> labels = new LinkedHashSet<>(upload.note().labels());
    planOf(upload)
        .map(plan -> plan.settings().blueprintLabels())
        .orElse(Map.of())
        .forEach(
            (key, written) -> {
              if (written.asWritten() instanceof Value.Items values) {
                values.values().forEach(value -> labelOf(key, value).ifPresent(labels::add));
              }
            });
    return List.copyOf(labels);
  }

  /** The compiler lets through what no label can hold, which must not fail every list. */
  private static Optional<Label> labelOf(String key, Value value) {
    try {
      return Optional.of(new Label(key, value.display()));
    } catch (Refusal e) {
      return Optional.empty();
    }
  }

  private Upload upload(ApiRequest request) {
    String id = CloudifyConventions.newName(request.id());
    UploadForm form = Uncheck.get(() -> UploadForm.of(request, settings));
    return form.open(source -> upload(id, form, source, request));
  }

  /** {@code cfy} expects 201 for a wrong blueprint too, and then reads its state. */
  private Upload upload(String id, UploadForm form, BlueprintSource source, ApiRequest request) {
    String by = request.who().name();
    List<Label> labels = CloudifyConventions.labelsIn(form.parameters()).orElse(List.of());
    boolean keepsFailure = form.parameters().isOn("async_upload");
    if (!request.mayBeRepeat() && Futures.find(engine.blueprints().get(id)).isPresent()) {
      throw ApiError.conflict("the blueprint '%s' exists already".formatted(id));
    }
    Optional<String> errors = Optional.empty();
    Instant time;
    try {
      time =
          await(request.on(engine).blueprints().upload(id, source.bundle(), by))
              .value()
              .createdAt();
    } catch (InvalidInput e) {
      if (!keepsFailure) {
        throw new ApiError(400, INVALID, errorsOf(e, source));
      }
      errors = Optional.of(errorsOf(e, source));
      time = Instant.now();
    }
    return uploads.note(
        new CloudifyBlueprints.Note(id, form.mainFile(), labels, errors, by, time),
        request.requester());
  }

  private ApiResponse validate(BlueprintSource source) {
    try {
      await(engine.blueprints().validate(source.bundle()));
      return ApiResponse.empty();
    } catch (InvalidInput e) {
      throw new ApiError(400, INVALID, errorsOf(e, source));
    }
  }

  private static String errorsOf(InvalidInput invalid, BlueprintSource source) {
    return source.located(new Diagnostics(invalid.diagnostics().errors())).render().strip();
  }

  private ApiResponse archive(ApiRequest request) throws IOException {
    String id = await(engine.blueprints().get(request.id())).id();
    Map<String, Supplier<byte[]>> files =
        engine.blueprints().forImport().find(id).map(UploadedBlueprint::resources).orElse(Map.of());
    return ApiResponse.spooled("application/gzip", file -> Tarball.write(file, id, files))
        .savedAs(id + ".tar.gz");
  }

  private ApiResponse delete(ApiRequest request) {
    if (!request.parameters().isOn("force")) {
      StoredImports stored = engine.blueprints().forImport();
      Predicate<UploadedBlueprint> imports =
          it -> it.sources().blueprints().containsKey(request.id());
      List<String> importers =
          stored.ids().stream().filter(id -> stored.find(id).filter(imports).isPresent()).toList();
      if (!importers.isEmpty()) {
        throw new ApiError(
            405, "blueprint_in_use", "it is imported by " + String.join(", ", importers));
      }
    }
    uploads.delete(request.id(), request.requester());
    return ApiResponse.empty();
  }
}
