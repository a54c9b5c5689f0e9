package dev.orrery.plugins.openstack.network;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.plugins.openstack.client.CloudResource;
import dev.orrery.plugins.openstack.client.RequestJson;
import dev.orrery.plugins.openstack.client.ResourceType;
import dev.orrery.plugins.openstack.resource.ResourceSpec;
import java.util.List;
import java.util.Optional;

/** An address on an external network. */
public final class FloatingIpHandler implements NeutronHandler {
  static final String ADDRESS = "floating_ip_address";
  private static final String NETWORK_ID = "floating_network_id";
  private static final String NETWORK_NAME = "floating_network_name";

  @Override
  public ResourceType type() {
    return ResourceType.FLOATING_IPS;
  }

  @Override
  public Value.Dict request(ResourceSpec spec) throws InterruptedException {
    InputMap fields = spec.fields(type());
    Optional<String> named =
        spec.idAt(
            ResourceType.NETWORKS, fields, fields.isOn(NETWORK_NAME) ? NETWORK_NAME : NETWORK_ID);
    String network =
        (named.isPresent() ? named : RouterHandler.relatedExternal(spec).stream().findFirst())
            .or(() -> spec.provided("ext_network", "id"))
            .orElseThrow(
                () ->
                    fields.wrong(
                        NETWORK_NAME,
                        "needs a value, since the node has no relationship to an external network"));
    return fields.values().without(NETWORK_NAME).with(NETWORK_ID, Value.of(network));
  }

  @Override
  public Value.Dict facts(ResourceSpec spec, CloudResource address) {
    return RequestJson.of(ADDRESS, address.text(ADDRESS));
  }

  @Override
  public List<String> factNames() {
    return List.of(ADDRESS);
  }
}
