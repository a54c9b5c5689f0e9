package dev.orrery.app.http.cloudify;

import static dev.orrery.app.support.Futures.await;

import com.typesafe.config.Config;
import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.Blueprints;
import dev.orrery.api.InvalidInput;
import dev.orrery.api.Label;
import dev.orrery.api.Refusal;
import dev.orrery.app.access.AuthenticatedUser;
import dev.orrery.app.access.Role;
import dev.orrery.app.http.cloudify.CloudifyBlueprints.Upload;
import dev.orrery.app.http.core.ApiError;
import dev.orrery.app.http.core.ApiRequest;
import dev.orrery.app.http.core.ApiResponse;
import dev.orrery.app.http.core.Route;
import dev.orrery.app.support.Futures;
import dev.orrery.app.support.Tarball;
import dev.orrery.app.view.JsonBuilder;
import dev.orrery.dsl.api.CloudifyJson;
import dev.orrery.dsl.api.Diagnostics;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.bundle.BlueprintSource;
import dev.orrery.dsl.api.imports.StoredImports;
import dev.orrery.dsl.api.imports.UploadedBlueprint;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.value.Value;
import java.io.IOException;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

record BlueprintRoutes(
    Blueprints blueprints, CloudifyBlueprints uploads, Secrecy secrecy, Config settings) {
  private static final String INVALID = "invalid_blueprint_error";

  List<Route> all() {
    return List.of(
        Route.of(
            "GET /blueprints",
            Role.VIEWER,
            request -> resource(request).list(request, uploads.all())),
        Route.of("POST /searches/blueprints", Role.VIEWER, this::search),
        Route.of(
            "GET /blueprints/{id}",
            Role.VIEWER,
            request -> resource(request).one(request, uploads.get(request.id()))),
        Route.of("GET /blueprints/{id}/archive", Role.OPERATOR, this::archive),
        Route.of("PUT /blueprints/{id}", Role.OPERATOR, this::put).as(Route.Kind.UPLOAD),
        Route.of(
                "PUT /blueprints/{id}/validate",
                Role.OPERATOR,
                request -> UploadForm.of(request, settings).open(this::validate))
            .as(Route.Kind.UPLOAD),
        Route.of("DELETE /blueprints/{id}", Role.OPERATOR, this::delete));
  }

  private ApiResponse search(ApiRequest request) {
    FieldTable<Upload> resource = resource(request);
    return resource.list(
        request, uploads.all().filter(FilterRules.of(request.body(), resource, this::labelsOf)));
  }

  private ApiResponse put(ApiRequest request) throws IOException {
    String id = CloudifyConventions.newName(request.id());
    UploadForm form = UploadForm.of(request, settings);
    return resource(request)
        .after(request, 201, () -> form.open(source -> upload(id, form, source, request.who())));
  }

  private FieldTable<Upload> resource(ApiRequest request) {
    Role role = request.who().role();
    UnaryOperator<Plan> shown = role.covers(Role.OPERATOR) ? plan -> plan : secrecy::masked;
    return new FieldTable<Upload>()
        .text("id", each -> each.note().id())
        .text("state", each -> each.blueprint().isPresent() ? "uploaded" : "invalid")
        .optional("error", each -> each.note().errorFor(role))
        .optional("description", each -> each.blueprint().flatMap(BlueprintInfo::description))
        .text("main_file_name", each -> each.note().mainFile())
        .value(
            "plan",
            each -> planOf(each).map(shown).<Value>map(CloudifyJson::of).orElseGet(Value::none))
        .value("labels", each -> CloudifyConventions.labels(labelsOf(each)))
        .value(
            "upload_execution",
            each ->
                new JsonBuilder()
                    .text("id", CloudifyExecutions.of(each, role).execution().id())
                    .build())
        .time("created_at", each -> each.note().createdAt())
        .time("updated_at", each -> each.note().createdAt())
        .constant(Value.none(), "error_traceback")
        .constant(Value.of(false), "is_hidden")
        .ownedBy(each -> each.note().createdBy());
  }

  private Optional<Plan> planOf(Upload upload) {
    return upload.blueprint().flatMap(each -> Futures.find(blueprints.plan(each.id())));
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

  /** {@code cfy} expects 201 for a wrong blueprint too, and then reads its state. */
  private Upload upload(String id, UploadForm form, BlueprintSource source, AuthenticatedUser who) {
    List<Label> labels = CloudifyConventions.labelsIn(form.parameters()).orElse(List.of());
    boolean keepsFailure = form.parameters().isOn("async_upload");
    if (Futures.find(blueprints.get(id)).isPresent()) {
      throw ApiError.conflict("the blueprint '%s' exists already".formatted(id));
    }
    try {
      Instant stored =
          await(blueprints.upload(id, source.bundle(), who.name())).value().createdAt();
      return uploads.note(
          new CloudifyBlueprints.Note(
              id, form.mainFile(), labels, Optional.empty(), who.name(), stored));
    } catch (InvalidInput e) {
      if (!keepsFailure) {
        throw new ApiError(400, INVALID, errorsOf(e, source));
      }
      return uploads.note(
          new CloudifyBlueprints.Note(
              id,
              form.mainFile(),
              labels,
              Optional.of(errorsOf(e, source)),
              who.name(),
              Instant.now()));
    }
  }

  private ApiResponse validate(BlueprintSource source) {
    try {
      await(blueprints.validate(source.bundle()));
      return ApiResponse.empty();
    } catch (InvalidInput e) {
      throw new ApiError(400, INVALID, errorsOf(e, source));
    }
  }

  private static String errorsOf(InvalidInput invalid, BlueprintSource source) {
    return source.located(new Diagnostics(invalid.diagnostics().errors())).render().strip();
  }

  private ApiResponse archive(ApiRequest request) throws IOException {
    String id = await(blueprints.get(request.id())).id();
    Map<String, Supplier<byte[]>> files =
        blueprints.forImport().find(id).map(UploadedBlueprint::resources).orElse(Map.of());
    return ApiResponse.spooled("application/gzip", file -> Tarball.write(file, id, files))
        .savedAs(id + ".tar.gz");
  }

  private ApiResponse delete(ApiRequest request) {
    Upload upload = uploads.get(request.id());
    if (!request.parameters().isOn("force")) {
      StoredImports stored = blueprints.forImport();
      List<String> importers =
          stored.ids().stream()
              .filter(
                  id ->
                      stored
                          .find(id)
                          .filter(other -> other.sources().blueprints().containsKey(request.id()))
                          .isPresent())
              .toList();
      if (!importers.isEmpty()) {
        throw new ApiError(
            405, "blueprint_in_use", "it is imported by " + String.join(", ", importers));
      }
    }
    uploads.delete(upload);
    return ApiResponse.empty();
  }
}
