package dev.orrery.plugins.openstack.network;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.plugins.openstack.client.CloudResource;
import dev.orrery.plugins.openstack.client.ResourceType;
import dev.orrery.plugins.openstack.resource.ResourceSpec;

/** A subnet of one network. */
public final class SubnetHandler implements NeutronHandler {
  @Override
  public ResourceType type() {
    return ResourceType.SUBNETS;
  }

  @Override
  public Value.Dict request(ResourceSpec spec) throws InterruptedException {
    InputMap fields = checked(spec);
    int version =
        fields
            .count("ip_version")
            .orElse(CidrRanges.isIpv6(fields.text("cidr").orElse("")) ? 6 : 4);
    String network = spec.idAtOrRelated(ResourceType.NETWORKS, fields, "network_id");
    return fields
        .values()
        .with("ip_version", Value.of(version))
        .with("network_id", Value.of(network));
  }

  private InputMap checked(ResourceSpec spec) {
    InputMap fields = spec.named(type());
    if (!fields.isOn("subnetpool_id") && !fields.isOn("use_default_subnetpool")) {
      fields.required("cidr");
    }
    CidrRanges.check(fields, "cidr");
    return fields;
  }

  @Override
  public void adopt(ResourceSpec spec, CloudResource subnet) {
    requireOnNetwork(
        spec, subnet, subnet.text("network_id"), spec.self().relatedIds(ResourceType.NETWORKS));
  }

  @Override
  public void validate(ResourceSpec spec) throws InterruptedException {
    checked(spec);
    NeutronHandler.super.validate(spec);
  }
}
