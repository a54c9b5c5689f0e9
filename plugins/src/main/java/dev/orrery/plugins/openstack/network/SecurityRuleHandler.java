package dev.orrery.plugins.openstack.network;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.plugins.openstack.client.ResourceType;
import dev.orrery.plugins.openstack.resource.ResourceSpec;

/** A security group's rule that is a node of its own. */
public final class SecurityRuleHandler implements NeutronHandler {
  private static final String GROUP = "security_group_id";

  @Override
  public ResourceType type() {
    return ResourceType.RULES;
  }

  @Override
  public Value.Dict request(ResourceSpec spec) throws InterruptedException {
    InputMap fields = spec.fields(type());
    String group = spec.idAtOrRelated(ResourceType.SECURITY_GROUPS, fields, GROUP);
    return SecurityGroupHandler.complete(spec, fields).with(GROUP, Value.of(group));
  }
}
