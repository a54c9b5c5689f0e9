package dev.orrery.plugins.openstack.compute;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.openstack.client.CloudResource;
import dev.orrery.plugins.openstack.client.RequestJson;
import dev.orrery.plugins.openstack.network.AddressFamilies;
import dev.orrery.plugins.openstack.resource.ResourceInstance;
import dev.orrery.plugins.openstack.resource.ResourceSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The runtime properties that say where a server is. */
public final class ServerAddresses {
  static final List<String> NAMES =
      Stream.concat(
              Stream.of("ip", "networks", "public_ip_address", "public_ip"),
              AddressFamilies.NAMES.stream())
          .toList();

  private ServerAddresses() {}

  static Value.Dict of(ResourceSpec spec, CloudResource server) throws InterruptedException {
    CloudResource byNetwork = server.part("addresses");
    List<String> networks = new ArrayList<>(byNetwork.fields().entries().keySet());
    ServerNics.managementNetwork(spec)
        .map(CloudResource::name)
        .filter(networks::remove)
        .ifPresent(name -> networks.add(0, name));

    Value.Dict listed = Value.Dict.EMPTY;
    for (String network : networks) {
      listed =
          listed.with(
              network,
              Value.Items.texts(byNetwork.parts(network).stream().map(each -> each.text("addr"))));
    }
    List<CloudResource> all =
        networks.stream().flatMap(network -> byNetwork.parts(network).stream()).toList();
    List<String> fixed = addresses(all, false);
    Optional<String> floating = addresses(all, true).stream().findFirst();
    Optional<String> ip =
        floating
            .filter(any -> spec.properties().isOn("use_public_ip"))
            .or(() -> preferred(spec.self(), fixed));
    return RequestJson.of("networks", listed)
        .with("ip", ip.map(Value::of).orElse(Value.none()))
        .withAll(AddressFamilies.of(fixed))
        .withAll(floating.map(ServerAddresses::publicAt).orElse(Value.Dict.EMPTY));
  }

  /** Blueprints read it under either name. */
  private static Value.Dict publicAt(String address) {
    return RequestJson.of("public_ip_address", address).with("public_ip", Value.of(address));
  }

  private static Optional<String> preferred(ResourceInstance server, List<String> fixed) {
    return AddressFamilies.only(server.properties().isOn("use_ipv6_ip"), fixed).stream()
        .findFirst()
        .or(() -> fixed.stream().findFirst());
  }

  private static List<String> addresses(List<CloudResource> all, boolean floating) {
    return all.stream()
        .filter(each -> each.text("OS-EXT-IPS:type").equals("floating") == floating)
        .map(each -> each.text("addr"))
        .toList();
  }

  /** Nova lists a floating IP only some time after Neutron has it, so the link tells the server. */
  public static void setFloatingIp(ResourceInstance server, String address) {
    server.setAll(publicAt(address));
    if (server.properties().isOn("use_public_ip")) {
      server.set("ip", address);
    }
  }

  /** Has the server name no floating IP but one of these. */
  public static void keepOnly(ResourceInstance server, List<String> floating) {
    Optional<String> named = server.text("public_ip_address");
    if (named.isEmpty() || floating.contains(named.get())) {
      return;
    } else if (!floating.isEmpty()) {
      setFloatingIp(server, floating.get(0));
      return;
    }
    publicAt(named.get()).entries().keySet().forEach(server::remove);
    if (server.properties().isOn("use_public_ip")) {
      List<String> fixed =
          Stream.of("ipv4_addresses", "ipv6_addresses")
              .flatMap(name -> server.texts(name).stream())
              .toList();
      server.set("ip", preferred(server, fixed).map(Value::of).orElse(Value.none()));
    }
  }
}
