package dev.orrery.rest.cloudify;

import static dev.orrery.rest.cloudify.CloudifyConventions.ownership;
import static dev.orrery.rest.support.Futures.await;

import dev.orrery.api.Orrery;
import dev.orrery.api.SecretInfo;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.access.HiddenSecrets;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.route.ApiRequest;
import dev.orrery.rest.route.ApiResponse;
import dev.orrery.rest.route.RequestFields;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.support.Futures;
import dev.orrery.rest.view.FieldTable;
import dev.orrery.rest.view.SharedViews;
import java.util.List;
import java.util.Optional;

record SecretRoutes(Orrery engine) {
  List<Route> all() {
    RestResource<SecretInfo> listed = new RestResource<>(table());
    RestResource<SecretInfo> whole = new RestResource<>(this::tableWithValue);
    return List.of(
        Route.of(
            "GET /secrets",
            Role.VIEWER,
            listed.list(any -> await(engine.secrets().list()).stream())),
        Route.of("GET /secrets/{id}", Role.OPERATOR, whole.one(this::find)),
        Route.of(
            "GET /secrets/{id}/users",
            Role.VIEWER,
            new RestResource<>(SharedViews.secretUser())
                .list(request -> await(engine.secrets().users(request.id())).stream())),
        Route.of("PUT /secrets/{id}", Role.OPERATOR, whole.after(200, this::put)),
        Route.of("PATCH /secrets/{id}", Role.OPERATOR, whole.after(200, this::change)),
        Route.of("DELETE /secrets/{id}", Role.OPERATOR, this::delete));
  }

  private static FieldTable<SecretInfo> table() {
    return SharedViews.secret()
        .only("key", "is_hidden_value", "created_at", "updated_at")
        .constant(Value.none(), "schema", "provider_name")
        .and(ownership(SecretInfo::createdBy))
        .alias("_search", "key");
  }

  private FieldTable<SecretInfo> tableWithValue(ApiRequest request) {
    HiddenSecrets access = usedBy(request);
    // Whoever has just sent the value reads nothing by getting it back.
    Optional<String> sent =
        request.incoming().method().equals("GET") ? Optional.empty() : request.body().text("value");
    return table()
        .value(
            "value",
            it ->
                Sensitives.mark(
                    Value.of(
                        access.isOpen(it)
                            ? sent.orElseGet(() -> await(access.value(it.key())))
                            : "")));
  }

  private SecretInfo find(ApiRequest request) {
    return await(engine.secrets().get(request.id()));
  }

  private SecretInfo put(ApiRequest request) {
    RequestFields body = bodyOf(request);
    String value = body.required("value");
    return body.isOn("update_if_exists")
            && Futures.find(engine.secrets().get(request.id())).isPresent()
        ? change(request)
        : await(
            request
                .on(engine)
                .secrets()
                .create(
                    CloudifyConventions.newName(request.id()),
                    value,
                    body.isOn("is_hidden_value"),
                    request.who().name()));
  }

  private SecretInfo change(ApiRequest request) {
    RequestFields body = bodyOf(request);
    SecretInfo was = find(request);
    String value = body.text("value").orElseGet(() -> await(usedBy(request).value(was.key())));
    // A PUT always says false unless it is told otherwise, which must not uncover a secret.
    boolean hidden =
        body.flag("is_hidden_value")
            .filter(wanted -> wanted || !body.isOn("update_if_exists"))
            .orElse(was.hidden());
    return await(usedBy(request).update(was.key(), value, hidden));
  }

  private ApiResponse delete(ApiRequest request) {
    // Plugins delete the secrets that they made, which their own blueprint still reads.
    boolean force = request.parameters().isOn("force") || request.incoming().caller().isPresent();
    HiddenSecrets secrets = usedBy(request);
    await(force ? secrets.delete(request.id()) : secrets.deleteUnused(request.id()));
    return ApiResponse.empty();
  }

  private HiddenSecrets usedBy(ApiRequest request) {
    return new HiddenSecrets(request.on(engine).secrets(), request.who());
  }

  private static RequestFields bodyOf(ApiRequest request) {
    RequestFields body = request.body();
    body.refuse("schema", "provider_name", "provider_options", "creator");
    CloudifyConventions.requireShared(body);
    return body;
  }
}
