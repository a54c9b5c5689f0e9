package dev.orrery.server;

import dev.orrery.api.Label;
import dev.orrery.api.Orrery;
import dev.orrery.api.notification.NotificationType;
import dev.orrery.api.notification.WebhookRequest;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.route.ApiRequest;
import dev.orrery.rest.route.ApiResponse;
import dev.orrery.rest.route.RequestFields;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.support.Futures;
import dev.orrery.rest.view.WebhookViews;
import java.util.List;

/** Webhooks tell others of every deployment, so they are an admin's. */
record WebhookRoutes(Orrery engine) {
  private static final List<String> FIELDS = List.of("url", "types", "labels", "secret");

  List<Route> all() {
    return List.of(
        Route.of(
            "GET /webhooks",
            Role.ADMIN,
            request ->
                request.answer(
                    WebhookViews.webhook().ofAll(Futures.await(engine.webhooks().list())))),
        Route.of(
            "GET /webhooks/{id}",
            Role.ADMIN,
            request ->
                request.answer(
                    WebhookViews.webhook().of(Futures.await(engine.webhooks().get(request.id()))))),
        Route.of("PUT /webhooks/{id}", Role.ADMIN, this::create),
        Route.of("DELETE /webhooks/{id}", Role.ADMIN, this::delete));
  }

  private ApiResponse create(ApiRequest request) {
    RequestFields body = request.body();
    // A mistyped filter would otherwise send everything.
    for (String name : body.values().entries().keySet()) {
      if (!FIELDS.contains(name)) {
        throw ApiError.bad(
            "a webhook has no '%s', only %s".formatted(name, String.join(", ", FIELDS)));
      }
    }
    var wanted =
        new WebhookRequest(
            request.id(),
            body.required("url"),
            NotificationType.named(body.texts("types").orElse(List.of())),
            body.texts("labels").orElse(List.of()).stream().map(WebhookRoutes::labelOf).toList(),
            body.text("secret"));
    return request.answer(
        201,
        WebhookViews.created().of(Futures.await(request.on(engine).webhooks().create(wanted))));
  }

  private static Label labelOf(String text) {
    String[] parts = text.split(":", 2);
    if (parts.length < 2) {
      throw ApiError.bad("a label is KEY:VALUE, and '%s' is not".formatted(text));
    }
    return new Label(parts[0].strip(), parts[1].strip());
  }

  private ApiResponse delete(ApiRequest request) {
    Futures.await(request.on(engine).webhooks().delete(request.id()));
    return ApiResponse.empty();
  }
}
