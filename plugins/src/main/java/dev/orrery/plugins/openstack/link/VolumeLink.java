package dev.orrery.plugins.openstack.link;

import dev.orrery.api.LogLevel;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.openstack.client.CloudFault;
import dev.orrery.plugins.openstack.client.CloudRequest;
import dev.orrery.plugins.openstack.client.CloudResource;
import dev.orrery.plugins.openstack.client.RequestJson;
import dev.orrery.plugins.openstack.client.RequestPath;
import dev.orrery.plugins.openstack.client.ResourceType;
import dev.orrery.plugins.openstack.resource.NotReady;
import dev.orrery.plugins.openstack.resource.ResourceSpec;
import dev.orrery.plugins.openstack.storage.VolumeHandler;
import java.util.Optional;

/** A volume on a server. */
public record VolumeLink(String server, String volume) implements ResourceLink {
  private static final String ATTACHMENTS = "os-volume_attachments";
  private static final String DEVICE = "device_name";

  public static ResourceLink between(LinkEnds ends) {
    return new VolumeLink(
        ends.id(ResourceType.SERVERS, "server_id"), ends.id(ResourceType.VOLUMES, "volume_id"));
  }

  @Override
  public String describe() {
    return "the server %s and the volume %s".formatted(server, volume);
  }

  private Optional<CloudResource> in(CloudResource state) {
    return state.parts("attachments").stream()
        .filter(each -> each.text("server_id").equals(server))
        .findFirst();
  }

  @Override
  public boolean holds(ResourceSpec spec) throws InterruptedException {
    CloudResource state =
        VolumeHandler.unlessFailed(spec.cloud().get(ResourceType.VOLUMES, volume));
    return state.status().equals("in-use") && in(state).isPresent();
  }

  @Override
  public void make(ResourceSpec spec) throws InterruptedException {
    NotReady waiting =
        NotReady.settled("the volume %s is being attached".formatted(volume), spec.inputs());
    if (spec.cloud().sendIfThere(CloudRequest.of("GET", address())).isEmpty()) {
      Value.Dict wanted = RequestJson.of("volumeId", volume);
      Value.Dict fields =
          LinkEnds.of(spec)
              .find(ResourceType.VOLUMES)
              .flatMap(end -> end.properties().text(DEVICE))
              .filter(device -> !device.equals("auto"))
              .map(device -> wanted.with("device", Value.of(device)))
              .orElse(wanted);
      spec.cloud()
          .send(
              "POST",
              ResourceType.SERVERS.at(server, ATTACHMENTS),
              RequestJson.of("volumeAttachment", fields));
    } else if (waiting.isOverdue(spec.call().waited())) {
      startOver(spec);
    }
    throw waiting;
  }

  /** Nova refuses while the volume is still attaching, and the retry then goes on waiting. */
  private void startOver(ResourceSpec spec) throws InterruptedException {
    try {
      spec.cloud().delete(address());
    } catch (CloudFault fault) {
      spec.call().log(LogLevel.WARNING, "cannot take the attachment back: " + fault.getMessage());
    }
  }

  @Override
  public void record(ResourceSpec spec) throws InterruptedException {
    Optional<CloudResource> attachment = in(spec.cloud().get(ResourceType.VOLUMES, volume));
    LinkEnds.of(spec)
        .find(ResourceType.VOLUMES)
        .ifPresent(end -> attachment.ifPresent(it -> end.set(DEVICE, it.text("device"))));
  }

  @Override
  public void undo(ResourceSpec spec) throws InterruptedException {
    CloudResource state = spec.cloud().get(ResourceType.VOLUMES, volume);
    boolean isKnownToNova = spec.cloud().sendIfThere(CloudRequest.of("GET", address())).isPresent();
    if (isKnownToNova && state.status().equals("in-use")) {
      spec.cloud().delete(address());
    }
    if ((isKnownToNova || in(state).isPresent()) && !state.status().matches("error.*|available")) {
      throw NotReady.settled("the volume %s is being detached".formatted(volume), spec.inputs());
    }
    LinkEnds.of(spec).find(ResourceType.VOLUMES).ifPresent(end -> end.remove(DEVICE));
  }

  private RequestPath address() {
    return ResourceType.SERVERS.at(server, ATTACHMENTS, volume);
  }
}
