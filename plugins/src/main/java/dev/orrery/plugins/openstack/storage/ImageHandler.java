package dev.orrery.plugins.openstack.storage;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.InheritedEnvironment;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.plugins.openstack.client.CloudRequest;
import dev.orrery.plugins.openstack.client.CloudResource;
import dev.orrery.plugins.openstack.client.RequestJson;
import dev.orrery.plugins.openstack.client.RequestPath;
import dev.orrery.plugins.openstack.client.ResourceType;
import dev.orrery.plugins.openstack.resource.NotReady;
import dev.orrery.plugins.openstack.resource.PluginGeneration;
import dev.orrery.plugins.openstack.resource.ResourceHandler;
import dev.orrery.plugins.openstack.resource.ResourceSpec;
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
public final class ImageHandler implements ResourceHandler {
  private static final String MARKER = "orrery_marker";
  private static final String DATA = "data";
  private static final String URL = "image_url";

  @Override
  public ResourceType type() {
    return ResourceType.IMAGES;
  }

  @Override
  public Value.Dict request(ResourceSpec spec) {
    validate(spec);
    return spec.named(type()).renamed(Map.of("is_protected", "protected")).values().without(DATA);
  }

  @Override
  public CloudResource create(ResourceSpec spec, Value.Dict request, String marker)
      throws InterruptedException {
    return spec.cloud().create(type(), request.with(MARKER, Value.of(marker)));
  }

  @Override
  public List<CloudResource> search(ResourceSpec spec, String marker) throws InterruptedException {
    return Stream.concat(
            spec.cloud().list(type(), MARKER, marker).stream(),
            spec.cloud().list(type(), MARKER, marker, "os_hidden", "true").stream())
        .filter(image -> image.text(MARKER).equals(marker))
        .toList();
  }

  /** An upload that was cut off is {@code saving} for a while, and then {@code queued} again. */
  @Override
  public void finish(ResourceSpec spec, CloudResource image)
      throws IOException, InterruptedException {
    Optional<String> source = source(spec);
    if (image.status().equals("saving")) {
      throw new NotReady("the image %s is being saved".formatted(image.id()));
    } else if (source.isEmpty() || !image.status().equals("queued")) {
      return;
    }
    RequestPath data = type().at(image.id(), "file");
    if (isLocal(spec, source.get())) {
      spec.cloud()
          .send(CloudRequest.upload(data, InheritedEnvironment.by(spec.call()).path(source.get())));
      return;
    }
    // A default Glance takes no URL, so the data passes through this machine.
    Path copy = Files.createTempFile("orrery-image", "");
    try {
      spec.resources().copy(spec.call(), source.get(), copy);
      spec.cloud().send(CloudRequest.upload(data, copy));
    } catch (NoSuchFileException e) {
      throw new BadInput(URL + ": " + e.getMessage());
    } finally {
      Files.delete(copy);
    }
  }

  private Optional<String> source(ResourceSpec spec) {
    return spec.fields(type()).text(DATA).or(() -> spec.properties().text(URL));
  }

  private boolean isLocal(ResourceSpec spec, String source) {
    return spec.fields(type()).isOn(DATA) && spec.call().resourceFile(source).isEmpty();
  }

  public void start(ResourceSpec spec) throws InterruptedException {
    CloudResource image = spec.current(type());
    if (problemOf(image).isPresent()) {
      throw new BadInput("the image %s has the status %s".formatted(image.id(), image.status()));
    } else if (!image.status().equals("active")
        && (source(spec).isPresent() || !spec.self().isOurs())) {
      throw NotReady.started(
          "the image %s is %s".formatted(image.id(), image.status()), spec.inputs());
    }
  }

  @Override
  public void delete(ResourceSpec spec, CloudResource image) throws InterruptedException {
    if (image.is("protected")) {
      Value change =
          RequestJson.of("op", "replace")
              .with("path", Value.of("/protected"))
              .with("value", Value.of(false));
      spec.cloud()
          .sendIfThere(
              CloudRequest.of("PATCH", type().at(image.id()), Value.Items.of(Stream.of(change)))
                  .with("Content-Type", "application/openstack-images-v2.1-json-patch"));
    }
    ResourceHandler.super.delete(spec, image);
  }

  @Override
  public void validate(ResourceSpec spec) {
    InputMap fields = spec.fields(type());
    fields.required("disk_format");
    fields.required("container_format");
    Optional<String> source = source(spec);
    if (fields.isOn(DATA) && spec.properties().isOn(URL)) {
      throw fields.wrong(DATA, "and image_url are both given, and an image has one source");
    } else if (source.isEmpty() && spec.generation() != PluginGeneration.THIRD) {
      throw fields.wrong(DATA, "or image_url needs a value");
    } else if (source
        .filter(
            path ->
                isLocal(spec, path)
                    && !Files.isRegularFile(InheritedEnvironment.by(spec.call()).path(path)))
        .isPresent()) {
      throw fields.wrong(
          DATA,
          "names '%s', which is no file of the blueprint or of this machine"
              .formatted(source.get()));
    }
  }

  @Override
  public Optional<String> problemOf(CloudResource image) {
    return Optional.of("has the status " + image.status())
        .filter(any -> image.status().matches("killed|deleted|pending_delete|deactivated"));
  }
}
