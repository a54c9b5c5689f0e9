package dev.orrery.rest.cloudify;

import static dev.orrery.rest.support.Futures.await;

import dev.orrery.api.Orrery;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.route.ApiRequest;
import dev.orrery.rest.route.ApiResponse;
import dev.orrery.rest.route.RequestFields;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.view.FieldTable;
import dev.orrery.rest.view.JsonBuilder;
import java.util.List;
import java.util.stream.Stream;

/** The routes about the manager itself, most of which {@code cfy} asks before it does anything. */
record ManagerRoutes(Orrery engine) {
  /** The release of Cloudify whose API this is. */
  private static final String VERSION = "7.1.0";

  List<Route> all() {
    return List.of(
        fixed(
            "/status",
            "{\"status\": \"OK\", \"services\": {\"Orrery\": {\"status\": \"Active\"}}}"),
        fixed("/maintenance", "{\"status\": \"deactivated\"}"),
        Route.of(
            "GET /config",
            Role.VIEWER,
            request -> CloudifyConventions.names(request, Stream.empty())),
        Route.of("GET /managers", Role.VIEWER, ManagerRoutes::itself),
        Route.of("GET /brokers", Role.VIEWER, ManagerRoutes::itself),
        Route.of("GET /db-nodes", Role.VIEWER, ManagerRoutes::itself),
        Route.of("GET /provider/context", Role.VIEWER, this::providerContext),
        Route.of("POST /provider/context", Role.ADMIN, this::setProviderContext));
  }

  private ApiResponse providerContext(ApiRequest request) {
    JsonBuilder provider = new JsonBuilder().text("name", "provider");
    return request.answer(
        provider.value("context", await(engine.plugins().providerContext())).build());
  }

  private ApiResponse setProviderContext(ApiRequest request) {
    Value.Dict context =
        request.body().object("context").orElseThrow(() -> RequestFields.missing("context"));
    await(request.on(engine).plugins().setProviderContext(context));
    return request.answer(201, new JsonBuilder().text("status", "ok").build());
  }

  static ApiResponse version(ApiRequest request) {
    return request.answer(
        new JsonBuilder().text("version", VERSION).text("edition", "community").build());
  }

  private static Route fixed(String path, String json) {
    return Route.of(
        "GET " + path, Role.VIEWER, any -> ApiResponse.text(200, ApiResponse.JSON, json));
  }

  /** With any other answer, {@code cfy} takes the server for a cluster. */
  private static ApiResponse itself(ApiRequest request) {
    FieldTable<String> node = new FieldTable<>();
    Stream.of("name", "hostname", "host", "private_ip", "public_ip")
        .forEach(field -> node.text(field, host -> host));
    return ListPage.answer(node, request, Stream.of(request.incoming().host()));
  }
}
