package dev.orrery.plugins.openstack.compute;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.plugins.openstack.client.Cloud;
import dev.orrery.plugins.openstack.client.Json;
import dev.orrery.plugins.openstack.client.Resource;
import dev.orrery.plugins.openstack.client.Route;
import dev.orrery.plugins.openstack.resource.Kind;
import dev.orrery.plugins.openstack.resource.NotYet;
import dev.orrery.plugins.openstack.resource.Order;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A server. Its marker is a tag, or part of its metadata on a cloud that takes no tag at creation.
 */
public final class Server implements Kind {
  static final String TASK = "OS-EXT-STS:task_state";
  private static final String MARKER = "orrery_marker";
  private static final String TAGS = "tags";
  private static final String HINTS = "scheduler_hints";
  private static final int TAGS_AT_CREATION = 52;
  private static final int NEWEST_KNOWN = 93;

  @Override
  public Route route() {
    return Route.SERVERS;
  }

  @Override
  public Value.Dict request(Order order) throws IOException, InterruptedException {
    return Boot.of(order).request();
  }

  @Override
  public Resource create(Order order, Value.Dict request, String marker)
      throws InterruptedException {
    Value.Dict fields = request.without(HINTS);
    Value.Dict marked =
        order.cloud().speaks(TAGS_AT_CREATION)
            ? fields.with(
                TAGS,
                Json.texts(
                    Stream.concat(new Resource(fields).texts(TAGS).stream(), Stream.of(marker))))
            : ValuePath.of(Boot.METADATA, MARKER).set(fields, Value.of(marker));
    Value.Dict beside =
        request.get(HINTS).map(hints -> Json.of("os:" + HINTS, hints)).orElse(Value.Dict.EMPTY);
    // The answer has little but the id, and a password that must not be stored.
    String id = order.cloud().upTo(NEWEST_KNOWN).create(route(), marked, beside).id();
    return new Resource(Json.of("id", id).with("name", request.get("name").orElse(Value.none())));
  }

  @Override
  public List<Resource> search(Order order, String marker) throws InterruptedException {
    Cloud cloud = order.cloud();
    List<Resource> candidates =
        cloud.speaks(TAGS_AT_CREATION)
            ? cloud.upTo(TAGS_AT_CREATION).list(route(), TAGS, marker)
            : cloud.list(route());
    return candidates.stream()
        .filter(
            server ->
                server.texts(TAGS).contains(marker)
                    || server.part(Boot.METADATA).text(MARKER).equals(marker))
        .toList();
  }

  /** One that an earlier life began to delete is of no use, and is replaced once it has gone. */
  @Override
  public void finish(Order order, Resource server) {
    if (server.text(TASK).equals("deleting")) {
      throw new NotYet("the server %s is being deleted".formatted(server.id()));
    }
  }

  @Override
  public Value.Dict facts(Order order, Resource server) throws InterruptedException {
    return order.self().isOurs() ? Value.Dict.EMPTY : ServerAddresses.of(order, server);
  }

  @Override
  public List<String> factNames() {
    return Stream.concat(Stream.of(Passwords.PROPERTY), ServerAddresses.NAMES.stream()).toList();
  }

  @Override
  public void delete(Order order, Resource server) throws InterruptedException {
    if (!server.text(TASK).equals("deleting")) {
      Kind.super.delete(order, server);
    }
    if (order
        .cloud()
        .find(route(), server.id())
        .filter(left -> !left.status().endsWith("DELETED"))
        .isPresent()) {
      throw new NotYet("the server %s is being deleted".formatted(server.id()));
    }
  }

  @Override
  public void validate(Order order) throws InterruptedException {
    Boot boot = Boot.of(order);
    boot.flavor();
    boot.image();
  }

  @Override
  public Optional<String> ailment(Resource server) {
    String fault = server.part("fault").text("message");
    return Optional.of("has the status " + server.status() + (fault.isEmpty() ? "" : ": " + fault))
        .filter(any -> server.status().matches("ERROR|SHUTOFF|.*DELETED"));
  }
}
