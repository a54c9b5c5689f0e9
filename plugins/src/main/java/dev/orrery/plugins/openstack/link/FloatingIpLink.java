package dev.orrery.plugins.openstack.link;

import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.plugins.openstack.client.CloudFault;
import dev.orrery.plugins.openstack.client.CloudResource;
import dev.orrery.plugins.openstack.client.RequestJson;
import dev.orrery.plugins.openstack.client.ResourceType;
import dev.orrery.plugins.openstack.compute.ServerAddresses;
import dev.orrery.plugins.openstack.network.AddressFamilies;
import dev.orrery.plugins.openstack.resource.ResourceInstance;
import dev.orrery.plugins.openstack.resource.ResourceSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A floating IP that leads to a port, or to one of a server's. */
public final class FloatingIpLink implements ResourceLink {
  private static final String PORT = "port_id";

  private final LinkedPorts ports;
  private final String addressId;
  private final Optional<String> fixedIp;
  private final boolean mayTake;

  private FloatingIpLink(LinkedPorts ports, LinkEnds ends) throws InterruptedException {
    ResourceSpec spec = ends.spec();
    Optional<ResourceInstance> end = ends.find(ResourceType.FLOATING_IPS);
    Optional<String> own = end.flatMap(each -> each.text("floating_ip_address"));
    Optional<String> other =
        spec.inputs().text("floating_ip").filter(given -> !own.equals(Optional.of(given)));
    this.ports = ports;
    this.addressId =
        other.isPresent()
            ? spec.resolve(ResourceType.FLOATING_IPS, other.get(), "floating_ip").id()
            : ends.id(ResourceType.FLOATING_IPS, "floating_ip_id");
    this.fixedIp =
        spec.inputs().text("fixed_ip").or(() -> spec.inputs().map("args").text("fixed_ip_address"));
    this.mayTake =
        end.filter(address -> !address.isOurs())
            .flatMap(address -> address.properties().values().get("allow_reallocation"))
            .map(Value::truthy)
            .orElse(true);
  }

  public static ResourceLink ofPort(LinkEnds ends) throws InterruptedException {
    return new FloatingIpLink(LinkedPorts.ofPort(ends), ends);
  }

  public static ResourceLink ofServer(LinkEnds ends) throws InterruptedException {
    return new FloatingIpLink(LinkedPorts.ofServer(ends), ends);
  }

  /** The third generation joins and parts a port with one task, which updates the floating IP. */
  public static void update(ResourceSpec spec) throws InterruptedException {
    InputMap change = spec.inputs().map("args");
    LinkEnds ends = LinkEnds.of(spec);
    if (ends.instances().size() < 2 || change.values().get(PORT).isEmpty()) {
      throw Refusal.unsupported("a floating IP is updated only by its relationship to a port");
    } else if (change.isOn(PORT)) {
      ends.establish(
          any ->
              new FloatingIpLink(new LinkedPorts(ResourceType.PORTS, change.required(PORT)), ends));
    } else {
      ends.unlink(FloatingIpLink::ofPort);
    }
  }

  @Override
  public String describe() {
    return "%s and the floating IP %s".formatted(ports, addressId);
  }

  private CloudResource address(ResourceSpec spec) throws InterruptedException {
    return spec.cloud().get(ResourceType.FLOATING_IPS, addressId);
  }

  private boolean leadsHere(ResourceSpec spec, CloudResource address) throws InterruptedException {
    return ports.read(spec).stream().anyMatch(port -> port.id().equals(address.text(PORT)));
  }

  @Override
  public boolean holds(ResourceSpec spec) throws InterruptedException {
    CloudResource address = address(spec);
    return leadsHere(spec, address)
        && fixedIp.map(address.text("fixed_ip_address")::equals).orElse(true);
  }

  @Override
  public void make(ResourceSpec spec) throws InterruptedException {
    CloudResource address = address(spec);
    if (!mayTake && !address.text(PORT).isEmpty() && !leadsHere(spec, address)) {
      throw new BadInput(
          "the external floating IP %s leads to the port %s. Set allow_reallocation to take it from there"
              .formatted(address.text("floating_ip_address"), address.text(PORT)));
    }
    CloudFault unreachable = null;
    for (Value.Dict target : targets(spec)) {
      try {
        spec.cloud().update(ResourceType.FLOATING_IPS, addressId, target);
        return;
      } catch (CloudFault fault) {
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
  private List<Value.Dict> targets(ResourceSpec spec) throws InterruptedException {
    Optional<String> preferred =
        LinkEnds.of(spec).find(ResourceType.SERVERS).flatMap(server -> server.text("ip"));
    List<Value.Dict> targets = new ArrayList<>();
    for (CloudResource port : ports.read(spec)) {
      for (String ip :
          AddressFamilies.only(
              false,
              port.parts("fixed_ips").stream().map(each -> each.text("ip_address")).toList())) {
        if (fixedIp.map(ip::equals).orElse(true)) {
          targets.add(
              preferred.equals(Optional.of(ip)) ? 0 : targets.size(),
              RequestJson.of(PORT, port.id()).with("fixed_ip_address", Value.of(ip)));
        }
      }
    }
    return targets;
  }

  @Override
  public void record(ResourceSpec spec) throws InterruptedException {
    Optional<ResourceInstance> server = LinkEnds.of(spec).find(ResourceType.SERVERS);
    if (server.isPresent()) {
      ServerAddresses.setFloatingIp(server.get(), address(spec).text("floating_ip_address"));
    }
  }

  @Override
  public void undo(ResourceSpec spec) throws InterruptedException {
    Optional<CloudResource> address = spec.cloud().find(ResourceType.FLOATING_IPS, addressId);
    if (address.isPresent() && leadsHere(spec, address.get())) {
      spec.cloud()
          .updateAsRead(
              ResourceType.FLOATING_IPS, address.get(), RequestJson.of(PORT, Value.none()));
    }
    Optional<ResourceInstance> server = LinkEnds.of(spec).find(ResourceType.SERVERS);
    if (server.isPresent()) {
      ServerAddresses.keepOnly(server.get(), allThatLeadHere(spec));
    }
  }

  private List<String> allThatLeadHere(ResourceSpec spec) throws InterruptedException {
    List<String> addresses = new ArrayList<>();
    for (CloudResource port : ports.read(spec)) {
      for (CloudResource address :
          spec.cloud().having(ResourceType.FLOATING_IPS, PORT, port.id())) {
        addresses.add(address.text("floating_ip_address"));
      }
    }
    return addresses;
  }
}
