package dev.orrery.app.http.cloudify;

import static dev.orrery.app.support.Futures.await;

import dev.orrery.api.SecretInfo;
import dev.orrery.api.Secrets;
import dev.orrery.app.access.HiddenSecrets;
import dev.orrery.app.access.Role;
import dev.orrery.app.http.core.ApiRequest;
import dev.orrery.app.http.core.ApiResponse;
import dev.orrery.app.http.core.RequestFields;
import dev.orrery.app.http.core.Route;
import dev.orrery.app.support.Futures;
import dev.orrery.dsl.api.value.Value;
import java.util.List;

record SecretRoutes(Secrets secrets) {
  List<Route> all() {
    return List.of(
        Route.of(
            "GET /secrets",
            Role.VIEWER,
            request -> listed().list(request, await(secrets.list()).stream())),
        Route.of(
            "GET /secrets/{id}",
            Role.OPERATOR,
            request -> whole(request).one(request, await(secrets.get(request.id())))),
        Route.of(
            "PUT /secrets/{id}",
            Role.OPERATOR,
            request -> whole(request).after(request, 200, () -> put(request))),
        Route.of(
            "PATCH /secrets/{id}",
            Role.OPERATOR,
            request -> whole(request).after(request, 200, () -> change(request, bodyOf(request)))),
        Route.of("DELETE /secrets/{id}", Role.OPERATOR, this::delete));
  }

  private static FieldTable<SecretInfo> listed() {
    return new FieldTable<SecretInfo>()
        .text("key", SecretInfo::key)
        .flag("is_hidden_value", SecretInfo::hidden)
        .time("created_at", SecretInfo::createdAt)
        .time("updated_at", SecretInfo::updatedAt)
        .constant(Value.none(), "schema", "provider_name")
        .ownedBy(SecretInfo::createdBy)
        .alias("_search", "key");
  }

  private FieldTable<SecretInfo> whole(ApiRequest request) {
    return listed()
        .text(
            "value",
            secret -> usedBy(request).isOpen(secret) ? await(secrets.value(secret.key())) : "");
  }

  private SecretInfo put(ApiRequest request) {
    RequestFields body = bodyOf(request);
    String value = body.required("value");
    return body.isOn("update_if_exists") && Futures.find(secrets.get(request.id())).isPresent()
        ? change(request, body)
        : await(
            secrets.create(
                CloudifyConventions.newName(request.id()),
                value,
                body.isOn("is_hidden_value"),
                request.who().name()));
  }

  private SecretInfo change(ApiRequest request, RequestFields body) {
    SecretInfo was = await(secrets.get(request.id()));
    String value = body.text("value").orElseGet(() -> await(usedBy(request).value(was.key())));
    // A PUT always says false unless it is told otherwise, which must not uncover a secret.
    boolean hidden =
        body.flag("is_hidden_value")
            .filter(wanted -> wanted || !body.isOn("update_if_exists"))
            .orElse(was.hidden());
    return await(usedBy(request).update(was.key(), value, hidden));
  }

  private ApiResponse delete(ApiRequest request) {
    await(usedBy(request).delete(request.id()));
    return ApiResponse.empty();
  }

  private HiddenSecrets usedBy(ApiRequest request) {
    return new HiddenSecrets(secrets, request.who());
  }

  private static RequestFields bodyOf(ApiRequest request) {
    RequestFields body = request.body();
    body.refuse("schema", "provider_name", "provider_options", "creator");
    CloudifyConventions.requireShared(body);
    return body;
  }
}
