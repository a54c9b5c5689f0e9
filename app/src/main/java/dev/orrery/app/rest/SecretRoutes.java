package dev.orrery.app.rest;

import static dev.orrery.app.Stages.await;

import dev.orrery.api.SecretInfo;
import dev.orrery.api.Secrets;
import dev.orrery.app.Stages;
import dev.orrery.app.access.HiddenSecrets;
import dev.orrery.app.access.Role;
import dev.orrery.app.http.Given;
import dev.orrery.app.http.Request;
import dev.orrery.app.http.Response;
import dev.orrery.app.http.Route;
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

  private static Resource<SecretInfo> listed() {
    return new Resource<SecretInfo>()
        .text("key", SecretInfo::key)
        .flag("is_hidden_value", SecretInfo::hidden)
        .time("created_at", SecretInfo::createdAt)
        .time("updated_at", SecretInfo::updatedAt)
        .constant(Value.none(), "schema", "provider_name")
        .ownedBy(SecretInfo::createdBy)
        .alias("_search", "key");
  }

  private Resource<SecretInfo> whole(Request request) {
    return listed()
        .text(
            "value",
            secret -> usedBy(request).isOpen(secret) ? await(secrets.value(secret.key())) : "");
  }

  private SecretInfo put(Request request) {
    Given body = bodyOf(request);
    String value = body.required("value");
    return body.isOn("update_if_exists") && Stages.find(secrets.get(request.id())).isPresent()
        ? change(request, body)
        : await(
            secrets.create(
                Conventions.newName(request.id()),
                value,
                body.isOn("is_hidden_value"),
                request.who().name()));
  }

  private SecretInfo change(Request request, Given body) {
    SecretInfo was = await(secrets.get(request.id()));
    String value = body.text("value").orElseGet(() -> await(usedBy(request).value(was.key())));
    // A PUT always says false unless it is told otherwise, which must not uncover a secret.
    boolean hidden =
        body.flag("is_hidden_value")
            .filter(wanted -> wanted || !body.isOn("update_if_exists"))
            .orElse(was.hidden());
    return await(usedBy(request).update(was.key(), value, hidden));
  }

  private Response delete(Request request) {
    await(usedBy(request).delete(request.id()));
    return Response.empty();
  }

  private HiddenSecrets usedBy(Request request) {
    return new HiddenSecrets(secrets, request.who());
  }

  private static Given bodyOf(Request request) {
    Given body = request.body();
    body.refuse("schema", "provider_name", "provider_options", "creator");
    Conventions.requireShared(body);
    return body;
  }
}
