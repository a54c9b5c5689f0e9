package dev.orrery.plugins.openstack.storage;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.plugins.openstack.client.CloudResource;
import dev.orrery.plugins.openstack.client.RequestJson;
import dev.orrery.plugins.openstack.client.ResourceType;
import dev.orrery.plugins.openstack.resource.NotReady;
import dev.orrery.plugins.openstack.resource.QuotaCheck;
import dev.orrery.plugins.openstack.resource.ResourceHandler;
import dev.orrery.plugins.openstack.resource.ResourceSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A volume. Its marker is in its metadata. */
public final class VolumeHandler implements ResourceHandler {
  private static final String MARKER = "orrery_marker";
  private static final String METADATA = "metadata";
  private static final String IMAGE = "imageRef";
  private static final String ZONE = "availability_zone";
  private static final Map<String, String> CLIENT_NAMES =
      Map.of(
          "image_id", IMAGE,
          "display_description", "description",
          "source_volume_id", "source_volid");

  @Override
  public ResourceType type() {
    return ResourceType.VOLUMES;
  }

  @Override
  public Value.Dict request(ResourceSpec spec) throws InterruptedException {
    InputMap fields = spec.named(type()).renamed(CLIENT_NAMES);
    Value.Dict request =
        fields.values().without("project_id").with(METADATA, fields.map(METADATA).values());
    return spec.idAt(ResourceType.IMAGES, fields, IMAGE)
        .or(() -> spec.self().relatedId(ResourceType.IMAGES))
        .map(id -> request.with(IMAGE, Value.of(id)))
        .orElse(request);
  }

  @Override
  public CloudResource create(ResourceSpec spec, Value.Dict request, String marker)
      throws InterruptedException {
    return spec.cloud()
        .create(type(), ValuePath.of(METADATA, MARKER).set(request, Value.of(marker)));
  }

  @Override
  public List<CloudResource> search(ResourceSpec spec, String marker) throws InterruptedException {
    return spec
        .cloud()
        .list(type(), METADATA, ValueJson.write(RequestJson.of(MARKER, marker)))
        .stream()
        .filter(volume -> volume.part(METADATA).text(MARKER).equals(marker))
        .toList();
  }

  @Override
  public void finish(ResourceSpec spec, CloudResource volume) {
    if (!unlessFailed(volume).status().matches("available|in-use")) {
      throw NotReady.settled(
          "the volume %s is %s".formatted(volume.id(), volume.status()), spec.inputs());
    }
  }

  /** The third generation waits here. After {@link #finish} that is rarely long. */
  public void start(ResourceSpec spec) throws InterruptedException {
    finish(spec, spec.current(type()));
  }

  /** The volume, unless it has failed for good. */
  public static CloudResource unlessFailed(CloudResource volume) {
    if (volume.status().startsWith("error")) {
      throw new BadInput("the volume %s has the status %s".formatted(volume.id(), volume.status()));
    }
    return volume;
  }

  @Override
  public Value.Dict facts(ResourceSpec spec, CloudResource volume) {
    return RequestJson.of(ZONE, volume.text(ZONE))
        .with("bootable", Value.of(volume.is("bootable")));
  }

  @Override
  public List<String> factNames() {
    return List.of(ZONE, "bootable", "device_name");
  }

  /** Cinder refuses to delete one that is attached or on its way to another state. */
  @Override
  public void delete(ResourceSpec spec, CloudResource volume) throws InterruptedException {
    if (volume.status().equals("error_deleting")) {
      unlessFailed(volume);
    } else if (volume.status().matches("available|error.*")) {
      ResourceHandler.super.delete(spec, volume);
    }
    Optional<CloudResource> left = spec.cloud().find(type(), volume.id());
    if (left.isPresent()) {
      throw new NotReady("the volume %s is %s".formatted(volume.id(), left.get().status()));
    }
  }

  @Override
  public void validate(ResourceSpec spec) throws InterruptedException {
    QuotaCheck.requireRoomForVolume(spec.cloud(), spec.fields(type()).count("size").orElse(0));
  }

  @Override
  public Optional<String> problemOf(CloudResource volume) {
    return Optional.of("has the status " + volume.status())
        .filter(any -> volume.status().matches("error.*|deleting"));
  }
}
