package dev.orrery.plugins.openstack.network;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.openstack.client.RequestJson;
import java.util.List;

/** Addresses by IP version, as the runtime properties of ports and servers have them. */
public final class AddressFamilies {
  public static final List<String> NAMES =
      List.of("ipv4_address", "ipv4_addresses", "ipv6_address", "ipv6_addresses");

  private AddressFamilies() {}

  public static Value.Dict of(List<String> addresses) {
    return family("ipv4", only(false, addresses)).withAll(family("ipv6", only(true, addresses)));
  }

  public static List<String> only(boolean ipv6, List<String> addresses) {
    return addresses.stream().filter(each -> CidrRanges.isIpv6(each) == ipv6).toList();
  }

  private static Value.Dict family(String name, List<String> addresses) {
    return RequestJson.of(name + "_address", addresses.stream().findFirst().orElse(""))
        .with(name + "_addresses", Value.Items.texts(addresses.stream()));
  }
}
