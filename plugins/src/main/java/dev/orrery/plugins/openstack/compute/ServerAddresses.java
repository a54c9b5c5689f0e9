package dev.orrery.plugins.openstack.compute;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.openstack.client.Json;
import dev.orrery.plugins.openstack.client.Resource;
import dev.orrery.plugins.openstack.network.Families;
import dev.orrery.plugins.openstack.resource.Order;
import dev.orrery.plugins.openstack.resource.Tracked;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The runtime properties that say where a server is. */
public final class ServerAddresses {
  static final List<String> NAMES =
      Stream.concat(
              Stream.of("ip", "networks", "public_ip_address", "public_ip"),
              Families.NAMES.stream())
          .toList();

  private ServerAddresses() {}

  static Value.Dict of(Order order, Resource server) throws InterruptedException {
    Resource byNetwork = server.part("addresses");
    List<String> networks = new ArrayList<>(byNetwork.fields().entries().keySet());
    Nics.managementNetwork(order)
        .map(Resource::name)
        .filter(networks::remove)
        .ifPresent(name -> networks.add(0, name));

    Value.Dict listed = Value.Dict.EMPTY;
    for (String network : networks) {
      listed =
          listed.with(
              network,
              Json.texts(byNetwork.parts(network).stream().map(each -> each.text("addr"))));
    }
    List<Resource> all =
        networks.stream().flatMap(network -> byNetwork.parts(network).stream()).toList();
    List<String> fixed = addresses(all, false);
    Optional<String> floating = addresses(all, true).stream().findFirst();
    Optional<String> ip =
        floating
            .filter(any -> order.properties().isOn("use_public_ip"))
            .or(() -> preferred(order.self(), fixed));
    return Json.of("networks", listed)
        .with("ip", ip.map(Value::of).orElse(Value.none()))
        .withAll(Families.of(fixed))
        .withAll(floating.map(ServerAddresses::publicAt).orElse(Value.Dict.EMPTY));
  }

  /** Blueprints read it under either name. */
  private static Value.Dict publicAt(String address) {
    return Json.of("public_ip_address", address).with("public_ip", Value.of(address));
  }

  private static Optional<String> preferred(Tracked server, List<String> fixed) {
    return Families.only(server.properties().isOn("use_ipv6_ip"), fixed).stream()
        .findFirst()
        .or(() -> fixed.stream().findFirst());
  }

  private static List<String> addresses(List<Resource> all, boolean floating) {
    return all.stream()
        .filter(each -> each.text("OS-EXT-IPS:type").equals("floating") == floating)
        .map(each -> each.text("addr"))
        .toList();
  }

  /** Nova lists a floating IP only some time after Neutron has it, so the link tells the server. */
  public static void floatTo(Tracked server, String address) {
    server.setAll(publicAt(address));
    if (server.properties().isOn("use_public_ip")) {
      server.setAll(Json.of("ip", address));
    }
  }

  /** Has the server name no floating IP but one of these. */
  public static void keepOnly(Tracked server, List<String> floating) {
    Optional<String> named = server.text("public_ip_address");
    if (named.isEmpty() || floating.contains(named.get())) {
      return;
    } else if (!floating.isEmpty()) {
      floatTo(server, floating.get(0));
      return;
    }
    publicAt(named.get()).entries().keySet().forEach(server::remove);
    if (server.properties().isOn("use_public_ip")) {
      List<String> fixed =
          Stream.of("ipv4_addresses", "ipv6_addresses")
              .flatMap(name -> server.texts(name).stream())
              .toList();
      server.setAll(Json.of("ip", preferred(server, fixed).map(Value::of).orElse(Value.none())));
    }
  }
}
