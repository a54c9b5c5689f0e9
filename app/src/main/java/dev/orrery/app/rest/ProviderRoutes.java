package dev.orrery.app.rest;

import static dev.orrery.app.Stages.await;

import dev.orrery.api.Plugins;
import dev.orrery.app.access.Role;
import dev.orrery.app.http.Given;
import dev.orrery.app.http.Request;
import dev.orrery.app.http.Response;
import dev.orrery.app.http.Route;
import dev.orrery.app.view.Fields;
import dev.orrery.dsl.api.value.Value;
import java.util.List;

record ProviderRoutes(Plugins plugins) {
  List<Route> all() {
    return List.of(
        Route.of("GET /provider/context", Role.VIEWER, this::show),
        Route.of("POST /provider/context", Role.ADMIN, this::store));
  }

  private Response show(Request request) {
    return request.answer(
        new Fields()
            .text("name", "provider")
            .value("context", await(plugins.providerContext()))
            .build());
  }

  private Response store(Request request) {
    Value.Dict context =
        request.body().object("context").orElseThrow(() -> Given.missing("context"));
    await(plugins.setProviderContext(context));
    return request.answer(201, new Fields().text("status", "ok").build());
  }
}
