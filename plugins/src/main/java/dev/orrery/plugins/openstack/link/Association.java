package dev.orrery.plugins.openstack.link;

import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.Settings;
import dev.orrery.plugins.openstack.client.Fault;
import dev.orrery.plugins.openstack.client.Json;
import dev.orrery.plugins.openstack.client.Resource;
import dev.orrery.plugins.openstack.client.Route;
import dev.orrery.plugins.openstack.compute.ServerAddresses;
import dev.orrery.plugins.openstack.network.Families;
import dev.orrery.plugins.openstack.resource.Order;
import dev.orrery.plugins.openstack.resource.Tracked;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A floating IP that leads to a port, or to one of a server's. */
public final class Association implements Link {
  private static final String PORT = "port_id";

  private final Ports ports;
  private final String addressId;
  private final Optional<String> fixedIp;
  private final boolean mayTake;

  private Association(Ports ports, Ends ends) throws InterruptedException {
    Order order = ends.order();
    Optional<Tracked> end = ends.find(Route.FLOATING_IPS);
    Optional<String> other =
        order
            .inputs()
            .text("floating_ip")
            .filter(
                given ->
                    !end.flatMap(each -> each.text("floating_ip_address"))
                        .equals(Optional.of(given)));
    this.ports = ports;
    this.addressId =
        other.isPresent()
            ? order.resolve(Route.FLOATING_IPS, other.get(), "floating_ip").id()
            : ends.id(Route.FLOATING_IPS, "floating_ip_id");
    this.fixedIp =
        order
            .inputs()
            .text("fixed_ip")
            .or(() -> order.inputs().map("args").text("fixed_ip_address"));
    this.mayTake =
        end.map(
                each ->
                    each.isOurs()
                        || each.properties()
                            .values()
                            .get("allow_reallocation")
                            .map(Value::truthy)
                            .orElse(true))
            .orElse(true);
  }

  public static Link ofPort(Ends ends) throws InterruptedException {
    return new Association(Ports.ofPort(ends), ends);
  }

  public static Link ofServer(Ends ends) throws InterruptedException {
    return new Association(Ports.ofServer(ends), ends);
  }

  /** The third generation joins and parts a port with one task, which updates the floating IP. */
  public static void update(Order order) throws InterruptedException {
    Settings change = order.inputs().map("args");
    Ends ends = Ends.of(order);
    if (ends.instances().size() < 2 || change.values().get(PORT).isEmpty()) {
      throw new Refusal(
          Refusal.Reason.UNSUPPORTED,
          "a floating IP is updated only by its relationship to a port");
    } else if (change.isOn(PORT)) {
      ends.establish(any -> new Association(new Ports(Route.PORTS, change.required(PORT)), ends));
    } else {
      ends.unlink(Association::ofPort);
    }
  }

  @Override
  public String describe() {
    return "%s and the floating IP %s".formatted(ports, addressId);
  }

  private Resource address(Order order) throws InterruptedException {
    return order.cloud().get(Route.FLOATING_IPS, addressId);
  }

  private boolean leadsHere(Order order, Resource address) throws InterruptedException {
    return ports.read(order).stream().anyMatch(port -> port.id().equals(address.text(PORT)));
  }

  @Override
  public boolean holds(Order order) throws InterruptedException {
    Resource address = address(order);
    return leadsHere(order, address)
        && fixedIp.map(address.text("fixed_ip_address")::equals).orElse(true);
  }

  @Override
  public void make(Order order) throws InterruptedException {
    Resource address = address(order);
    if (!mayTake && !address.text(PORT).isEmpty() && !leadsHere(order, address)) {
      throw new BadInput(
          "the external floating IP %s leads to the port %s. Set allow_reallocation to take it from there"
              .formatted(address.text("floating_ip_address"), address.text(PORT)));
    }
    Fault unreachable = null;
    for (Value.Dict target : targets(order)) {
      try {
        order.cloud().update(Route.FLOATING_IPS, addressId, target);
        return;
      } catch (Fault fault) {
        if (!fault.type().equals("ExternalGatewayForFloatingIPNotFound")) {
          throw fault;
        }
        unreachable = fault;
      }
    }
    throw unreachable != null
        ? unreachable
        : new BadInput(
            "%s has no IPv4 address%s"
                .formatted(
                    ports,
                    fixedIp.map(ip -> " " + ip + ", which the input fixed_ip names").orElse("")));
  }

  /** A server's own {@code ip} comes first. Only some of its networks may have a router. */
  private List<Value.Dict> targets(Order order) throws InterruptedException {
    Optional<String> preferred =
        Ends.of(order).find(Route.SERVERS).flatMap(server -> server.text("ip"));
    List<Value.Dict> targets = new ArrayList<>();
    for (Resource port : ports.read(order)) {
      for (String ip :
          Families.only(
              false,
              port.parts("fixed_ips").stream().map(each -> each.text("ip_address")).toList())) {
        if (fixedIp.map(ip::equals).orElse(true)) {
          targets.add(
              preferred.equals(Optional.of(ip)) ? 0 : targets.size(),
              Json.of(PORT, port.id()).with("fixed_ip_address", Value.of(ip)));
        }
      }
    }
    return targets;
  }

  @Override
  public void record(Order order) throws InterruptedException {
    Optional<Tracked> server = Ends.of(order).find(Route.SERVERS);
    if (server.isPresent()) {
      ServerAddresses.floatTo(server.get(), address(order).text("floating_ip_address"));
    }
  }

  @Override
  public void undo(Order order) throws InterruptedException {
    Optional<Resource> address = order.cloud().find(Route.FLOATING_IPS, addressId);
    if (address.isPresent() && leadsHere(order, address.get())) {
      order.cloud().updateAsRead(Route.FLOATING_IPS, address.get(), Json.of(PORT, Value.none()));
    }
    Optional<Tracked> server = Ends.of(order).find(Route.SERVERS);
    if (server.isPresent()) {
      ServerAddresses.keepOnly(server.get(), allThatLeadHere(order));
    }
  }

  private List<String> allThatLeadHere(Order order) throws InterruptedException {
    List<String> addresses = new ArrayList<>();
    for (Resource port : ports.read(order)) {
      for (Resource address : order.cloud().having(Route.FLOATING_IPS, PORT, port.id())) {
        addresses.add(address.text("floating_ip_address"));
      }
    }
    return addresses;
  }
}
