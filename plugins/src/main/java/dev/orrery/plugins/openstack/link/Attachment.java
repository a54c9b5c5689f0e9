package dev.orrery.plugins.openstack.link;

import dev.orrery.api.LogLevel;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.openstack.client.Address;
import dev.orrery.plugins.openstack.client.Fault;
import dev.orrery.plugins.openstack.client.Json;
import dev.orrery.plugins.openstack.client.Request;
import dev.orrery.plugins.openstack.client.Resource;
import dev.orrery.plugins.openstack.client.Route;
import dev.orrery.plugins.openstack.resource.NotYet;
import dev.orrery.plugins.openstack.resource.Order;
import dev.orrery.plugins.openstack.storage.Volume;
import java.util.Optional;

/** A volume on a server. */
public record Attachment(String server, String volume) implements Link {
  private static final String ATTACHMENTS = "os-volume_attachments";
  private static final String DEVICE = "device_name";

  public static Link between(Ends ends) {
    return new Attachment(ends.id(Route.SERVERS, "server_id"), ends.id(Route.VOLUMES, "volume_id"));
  }

  @Override
  public String describe() {
    return "the server %s and the volume %s".formatted(server, volume);
  }

  private Optional<Resource> in(Resource state) {
    return state.parts("attachments").stream()
        .filter(each -> each.text("server_id").equals(server))
        .findFirst();
  }

  @Override
  public boolean holds(Order order) throws InterruptedException {
    Resource state = Volume.sound(order.cloud().get(Route.VOLUMES, volume));
    return state.status().equals("in-use") && in(state).isPresent();
  }

  @Override
  public void make(Order order) throws InterruptedException {
    NotYet waiting =
        NotYet.settled("the volume %s is being attached".formatted(volume), order.inputs());
    if (order.cloud().sendIfThere(Request.of("GET", address())).isEmpty()) {
      Value.Dict wanted = Json.of("volumeId", volume);
      Value.Dict fields =
          Ends.of(order)
              .find(Route.VOLUMES)
              .flatMap(end -> end.properties().text(DEVICE))
              .filter(device -> !device.equals("auto"))
              .map(device -> wanted.with("device", Value.of(device)))
              .orElse(wanted);
      order
          .cloud()
          .send(
              Request.of(
                  "POST",
                  Route.SERVERS.at(server, ATTACHMENTS),
                  Json.of("volumeAttachment", fields)));
    } else if (waiting.isOverdue(order.call().waited())) {
      startOver(order);
    }
    throw waiting;
  }

  /** Nova refuses while the volume is still attaching, and the retry then goes on waiting. */
  private void startOver(Order order) throws InterruptedException {
    try {
      order.cloud().delete(address());
    } catch (Fault fault) {
      order.call().log(LogLevel.WARNING, "cannot take the attachment back: " + fault.getMessage());
    }
  }

  @Override
  public void record(Order order) throws InterruptedException {
    Optional<Resource> attachment = in(order.cloud().get(Route.VOLUMES, volume));
    Ends.of(order)
        .find(Route.VOLUMES)
        .ifPresent(
            end -> attachment.ifPresent(it -> end.setAll(Json.of(DEVICE, it.text("device")))));
  }

  @Override
  public void undo(Order order) throws InterruptedException {
    Resource state = order.cloud().get(Route.VOLUMES, volume);
    boolean isKnownToNova = order.cloud().sendIfThere(Request.of("GET", address())).isPresent();
    if (isKnownToNova && state.status().equals("in-use")) {
      order.cloud().delete(address());
    }
    if ((isKnownToNova || in(state).isPresent()) && !state.status().matches("error.*|available")) {
      throw NotYet.settled("the volume %s is being detached".formatted(volume), order.inputs());
    }
    Ends.of(order).find(Route.VOLUMES).ifPresent(end -> end.remove(DEVICE));
  }

  private Address address() {
    return Route.SERVERS.at(server, ATTACHMENTS, volume);
  }
}
