package dev.orrery.app.http.cloudify;

import static dev.orrery.app.support.Futures.await;

import dev.orrery.api.Plugins;
import dev.orrery.app.access.Role;
import dev.orrery.app.http.core.ApiRequest;
import dev.orrery.app.http.core.ApiResponse;
import dev.orrery.app.http.core.RequestFields;
import dev.orrery.app.http.core.Route;
import dev.orrery.app.view.JsonBuilder;
import dev.orrery.dsl.api.value.Value;
import java.util.List;

record ProviderRoutes(Plugins plugins) {
  List<Route> all() {
    return List.of(
        Route.of("GET /provider/context", Role.VIEWER, this::show),
        Route.of("POST /provider/context", Role.ADMIN, this::store));
  }

  private ApiResponse show(ApiRequest request) {
    return request.answer(
        new JsonBuilder()
            .text("name", "provider")
            .value("context", await(plugins.providerContext()))
            .build());
  }

  private ApiResponse store(ApiRequest request) {
    Value.Dict context =
        request.body().object("context").orElseThrow(() -> RequestFields.missing("context"));
    await(plugins.setProviderContext(context));
    return request.answer(201, new JsonBuilder().text("status", "ok").build());
  }
}
