package dev.orrery.app.rest;

import dev.orrery.app.access.Role;
import dev.orrery.app.http.Request;
import dev.orrery.app.http.Response;
import dev.orrery.app.http.Route;
import dev.orrery.app.view.Fields;
import java.util.List;
import java.util.stream.Stream;

/** What {@code cfy} asks of a manager before it does anything. */
final class ManagerRoutes {
  /** The release of Cloudify whose API this is. */
  private static final String VERSION = "7.1.0";

  private ManagerRoutes() {}

  static List<Route> all() {
    return List.of(
        fixed(
            "/status",
            "{\"status\": \"OK\", \"services\": {\"Orrery\": {\"status\": \"Active\"}}}"),
        fixed("/maintenance", "{\"status\": \"deactivated\"}"),
        Route.of("GET /config", Role.VIEWER, request -> Conventions.names(request, Stream.empty())),
        Route.of("GET /managers", Role.VIEWER, ManagerRoutes::itself),
        Route.of("GET /brokers", Role.VIEWER, ManagerRoutes::itself),
        Route.of("GET /db-nodes", Role.VIEWER, ManagerRoutes::itself));
  }

  static Response version(Request request) {
    return request.answer(
        new Fields().text("version", VERSION).text("edition", "community").build());
  }

  private static Route fixed(String path, String json) {
    return Route.of("GET " + path, Role.VIEWER, any -> Response.text(200, Response.JSON, json));
  }

  /** With any other answer, {@code cfy} takes the server for a cluster. */
  private static Response itself(Request request) {
    Resource<String> node = new Resource<>();
    Stream.of("name", "hostname", "host", "private_ip", "public_ip")
        .forEach(field -> node.text(field, host -> host));
    return node.list(request, Stream.of(request.exchange().host()));
  }
}
