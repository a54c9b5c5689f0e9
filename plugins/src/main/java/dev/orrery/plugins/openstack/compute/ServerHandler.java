package dev.orrery.plugins.openstack.compute;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.plugins.openstack.client.CloudClient;
import dev.orrery.plugins.openstack.client.CloudResource;
import dev.orrery.plugins.openstack.client.RequestJson;
import dev.orrery.plugins.openstack.client.ResourceType;
import dev.orrery.plugins.openstack.resource.NotReady;
import dev.orrery.plugins.openstack.resource.ResourceHandler;
import dev.orrery.plugins.openstack.resource.ResourceSpec;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A server. Its marker is a tag, or metadata on a cloud that takes no tag at creation. */
public final class ServerHandler implements ResourceHandler {
  static final String TASK = "OS-EXT-STS:task_state";
  private static final String MARKER = "orrery_marker";
  private static final String TAGS = "tags";
  private static final String HINTS = "scheduler_hints";
  private static final int TAGS_AT_CREATION = 52;
  private static final int NEWEST_KNOWN = 93;

  @Override
  public ResourceType type() {
    return ResourceType.SERVERS;
  }

  @Override
  public Value.Dict request(ResourceSpec spec) throws IOException, InterruptedException {
    return BootRequest.of(spec).request();
  }

  @Override
  public CloudResource create(ResourceSpec spec, Value.Dict request, String marker)
      throws InterruptedException {
    Value.Dict fields = request.without(HINTS);
    Value.Dict marked =
        spec.cloud().hasMicroversion(TAGS_AT_CREATION)
            ? RequestJson.tagged(fields, marker)
            : ValuePath.of(BootRequest.METADATA, MARKER).set(fields, Value.of(marker));
    Value.Dict beside =
        request
            .get(HINTS)
            .map(hints -> RequestJson.of("os:" + HINTS, hints))
            .orElse(Value.Dict.EMPTY);
    // The answer has little but the id, and a password that must not be stored.
    String id = spec.cloud().atMicroversion(NEWEST_KNOWN).create(type(), marked, beside).id();
    return new CloudResource(
        RequestJson.of("id", id).with("name", request.get("name").orElse(Value.none())));
  }

  @Override
  public List<CloudResource> search(ResourceSpec spec, String marker) throws InterruptedException {
    CloudClient cloud = spec.cloud();
    List<CloudResource> candidates =
        cloud.hasMicroversion(TAGS_AT_CREATION)
            ? cloud.atMicroversion(TAGS_AT_CREATION).list(type(), TAGS, marker)
            : cloud.list(type());
    return candidates.stream()
        .filter(
            server ->
                server.texts(TAGS).contains(marker)
                    || server.part(BootRequest.METADATA).text(MARKER).equals(marker))
        .toList();
  }

  /** One that an earlier life began to delete is of no use, and is replaced once it has gone. */
  @Override
  public void finish(ResourceSpec spec, CloudResource server) {
    if (server.text(TASK).equals("deleting")) {
      throw new NotReady("the server %s is being deleted".formatted(server.id()));
    }
  }

  @Override
  public Value.Dict facts(ResourceSpec spec, CloudResource server) throws InterruptedException {
    return spec.self().isOurs() ? Value.Dict.EMPTY : ServerAddresses.of(spec, server);
  }

  @Override
  public List<String> factNames() {
    return Stream.concat(Stream.of(ServerPassword.PROPERTY), ServerAddresses.NAMES.stream())
        .toList();
  }

  @Override
  public void delete(ResourceSpec spec, CloudResource server) throws InterruptedException {
    if (!server.text(TASK).equals("deleting")) {
      ResourceHandler.super.delete(spec, server);
    }
    if (spec.cloud()
        .find(type(), server.id())
        .filter(left -> !left.status().endsWith("DELETED"))
        .isPresent()) {
      throw new NotReady("the server %s is being deleted".formatted(server.id()));
    }
  }

  @Override
  public void validate(ResourceSpec spec) throws InterruptedException {
    BootRequest boot = BootRequest.of(spec);
    boot.flavor();
    boot.image();
  }

  @Override
  public Optional<String> problemOf(CloudResource server) {
    String fault = server.part("fault").text("message");
    return Optional.of("has the status " + server.status() + (fault.isEmpty() ? "" : ": " + fault))
        .filter(any -> server.status().matches("ERROR|SHUTOFF|.*DELETED"));
  }
}
