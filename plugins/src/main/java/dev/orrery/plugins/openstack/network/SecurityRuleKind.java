package dev.orrery.plugins.openstack.network;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.plugins.openstack.client.ResourceCollection;
import dev.orrery.plugins.openstack.resource.ResourceSpec;

/** A security group's rule that is a node of its own. */
public final class SecurityRuleKind implements NeutronKind {
  private static final String GROUP = "security_group_id";

  @Override
  public ResourceCollection route() {
    return ResourceCollection.RULES;
  }

  @Override
  public Value.Dict request(ResourceSpec spec) throws InterruptedException {
    InputMap fields = spec.fields(route());
    String group = spec.idAtOrRelated(ResourceCollection.SECURITY_GROUPS, fields, GROUP);
    return SecurityGroupKind.complete(spec, fields).with(GROUP, Value.of(group));
  }
}
