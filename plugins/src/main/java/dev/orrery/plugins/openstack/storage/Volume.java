package dev.orrery.plugins.openstack.storage;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.Settings;
import dev.orrery.plugins.openstack.client.Json;
import dev.orrery.plugins.openstack.client.Resource;
import dev.orrery.plugins.openstack.client.Route;
import dev.orrery.plugins.openstack.resource.Kind;
import dev.orrery.plugins.openstack.resource.NotYet;
import dev.orrery.plugins.openstack.resource.Order;
import dev.orrery.plugins.openstack.resource.Quotas;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A volume. Its marker is in its metadata. */
public final class Volume implements Kind {
  private static final String MARKER = "orrery_marker";
  private static final String METADATA = "metadata";
  private static final String IMAGE = "imageRef";
  private static final String ZONE = "availability_zone";

  @Override
  public Route route() {
    return Route.VOLUMES;
  }

  @Override
  public Value.Dict request(Order order) throws InterruptedException {
    Settings given = order.named(route());
    Settings fields =
        new Settings(
            given.place(),
            Json.renamed(
                given.values(),
                Map.of(
                    "image_id",
                    IMAGE,
                    "display_description",
                    "description",
                    "source_volume_id",
                    "source_volid")));
    Value.Dict request =
        fields.values().without("project_id").with(METADATA, fields.map(METADATA).values());
    return order
        .idAt(Route.IMAGES, fields, IMAGE)
        .or(() -> order.self().relatedId(Route.IMAGES))
        .map(id -> request.with(IMAGE, Value.of(id)))
        .orElse(request);
  }

  @Override
  public Resource create(Order order, Value.Dict request, String marker)
      throws InterruptedException {
    return order
        .cloud()
        .create(route(), ValuePath.of(METADATA, MARKER).set(request, Value.of(marker)));
  }

  @Override
  public List<Resource> search(Order order, String marker) throws InterruptedException {
    return order.cloud().list(route(), METADATA, ValueJson.write(Json.of(MARKER, marker))).stream()
        .filter(volume -> volume.part(METADATA).text(MARKER).equals(marker))
        .toList();
  }

  @Override
  public void finish(Order order, Resource volume) {
    if (!sound(volume).status().matches("available|in-use")) {
      throw NotYet.settled(
          "the volume %s is %s".formatted(volume.id(), volume.status()), order.inputs());
    }
  }

  /** The third generation waits here. After {@link #finish} that is rarely long. */
  public void start(Order order) throws InterruptedException {
    finish(order, order.current(route()));
  }

  /** The volume, unless it has failed for good. */
  public static Resource sound(Resource volume) {
    if (volume.status().startsWith("error")) {
      throw new BadInput("the volume %s has the status %s".formatted(volume.id(), volume.status()));
    }
    return volume;
  }

  @Override
  public Value.Dict facts(Order order, Resource volume) {
    return Json.of(ZONE, volume.text(ZONE)).with("bootable", Value.of(volume.is("bootable")));
  }

  @Override
  public List<String> factNames() {
    return List.of(ZONE, "bootable", "device_name");
  }

  /** Cinder refuses to delete one that is attached or on its way to another state. */
  @Override
  public void delete(Order order, Resource volume) throws InterruptedException {
    if (volume.status().equals("error_deleting")) {
      sound(volume);
    } else if (volume.status().matches("available|error.*")) {
      Kind.super.delete(order, volume);
    }
    Optional<Resource> left = order.cloud().find(route(), volume.id());
    if (left.isPresent()) {
      throw new NotYet("the volume %s is %s".formatted(volume.id(), left.get().status()));
    }
  }

  @Override
  public void validate(Order order) throws InterruptedException {
    Quotas.requireRoomForVolume(order.cloud(), order.fields(route()).count("size").orElse(0));
  }

  @Override
  public Optional<String> ailment(Resource volume) {
    return Optional.of("has the status " + volume.status())
        .filter(any -> volume.status().matches("error.*|deleting"));
  }
}
