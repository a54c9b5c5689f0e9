package dev.orrery.plugins.openstack.storage;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.Inherited;
import dev.orrery.plugins.input.Settings;
import dev.orrery.plugins.openstack.client.Address;
import dev.orrery.plugins.openstack.client.Json;
import dev.orrery.plugins.openstack.client.Request;
import dev.orrery.plugins.openstack.client.Resource;
import dev.orrery.plugins.openstack.client.Route;
import dev.orrery.plugins.openstack.resource.Generation;
import dev.orrery.plugins.openstack.resource.Kind;
import dev.orrery.plugins.openstack.resource.NotYet;
import dev.orrery.plugins.openstack.resource.Order;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** An image and its data. Its marker is a custom property. */
public final class Image implements Kind {
  private static final String MARKER = "orrery_marker";
  private static final String DATA = "data";
  private static final String URL = "image_url";

  @Override
  public Route route() {
    return Route.IMAGES;
  }

  @Override
  public Value.Dict request(Order order) {
    validate(order);
    return Json.renamed(
        order.named(route()).values().without(DATA), Map.of("is_protected", "protected"));
  }

  @Override
  public Resource create(Order order, Value.Dict request, String marker)
      throws InterruptedException {
    return order.cloud().create(route(), request.with(MARKER, Value.of(marker)));
  }

  @Override
  public List<Resource> search(Order order, String marker) throws InterruptedException {
    return Stream.concat(
            order.cloud().list(route(), MARKER, marker).stream(),
            order.cloud().list(route(), MARKER, marker, "os_hidden", "true").stream())
        .filter(image -> image.text(MARKER).equals(marker))
        .toList();
  }

  /** An upload that was cut off is {@code saving} for a while, and then {@code queued} again. */
  @Override
  public void finish(Order order, Resource image) throws IOException, InterruptedException {
    Optional<String> source = source(order);
    if (image.status().equals("saving")) {
      throw new NotYet("the image %s is being saved".formatted(image.id()));
    } else if (source.isEmpty() || !image.status().equals("queued")) {
      return;
    }
    Address data = route().at(image.id(), "file");
    if (isLocal(order, source.get())) {
      order.cloud().send(Request.upload(data, Inherited.by(order.call()).path(source.get())));
      return;
    }
    // A default Glance takes no URL, so the data passes through this machine.
    Path copy = Files.createTempFile("orrery-image", "");
    try {
      order.resources().copy(order.call(), source.get(), copy);
      order.cloud().send(Request.upload(data, copy));
    } catch (NoSuchFileException e) {
      throw new BadInput(URL + ": " + e.getMessage());
    } finally {
      Files.delete(copy);
    }
  }

  private Optional<String> source(Order order) {
    return order.fields(route()).text(DATA).or(() -> order.properties().text(URL));
  }

  private boolean isLocal(Order order, String source) {
    return order.fields(route()).isOn(DATA) && order.call().resourceFile(source).isEmpty();
  }

  public void start(Order order) throws InterruptedException {
    Resource image = order.current(route());
    if (ailment(image).isPresent()) {
      throw new BadInput("the image %s has the status %s".formatted(image.id(), image.status()));
    } else if (!image.status().equals("active")
        && (source(order).isPresent() || !order.self().isOurs())) {
      throw NotYet.started(
          "the image %s is %s".formatted(image.id(), image.status()), order.inputs());
    }
  }

  @Override
  public void delete(Order order, Resource image) throws InterruptedException {
    if (image.is("protected")) {
      Value change =
          Json.of("op", "replace")
              .with("path", Value.of("/protected"))
              .with("value", Value.of(false));
      order
          .cloud()
          .sendIfThere(
              Request.of("PATCH", route().at(image.id()), Json.list(Stream.of(change)))
                  .with("Content-Type", "application/openstack-images-v2.1-json-patch"));
    }
    Kind.super.delete(order, image);
  }

  @Override
  public void validate(Order order) {
    Settings fields = order.fields(route());
    fields.required("disk_format");
    fields.required("container_format");
    Optional<String> source = source(order);
    if (fields.isOn(DATA) && order.properties().isOn(URL)) {
      throw fields.wrong(DATA, "and image_url are both given, and an image has one source");
    } else if (source.isEmpty() && order.generation() != Generation.THIRD) {
      throw fields.wrong(DATA, "or image_url needs a value");
    } else if (source
        .filter(
            path ->
                isLocal(order, path) && !Files.isRegularFile(Inherited.by(order.call()).path(path)))
        .isPresent()) {
      throw fields.wrong(
          DATA,
          "names '%s', which is no file of the blueprint or of this machine"
              .formatted(source.get()));
    }
  }

  @Override
  public Optional<String> ailment(Resource image) {
    return Optional.of("has the status " + image.status())
        .filter(any -> image.status().matches("killed|deleted|pending_delete|deactivated"));
  }
}
