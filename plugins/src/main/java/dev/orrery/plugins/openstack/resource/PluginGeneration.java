package dev.orrery.plugins.openstack.resource;

import dev.orrery.plugins.openstack.client.ResourceType;
import dev.orrery.spi.plugin.Invocation;

/** The plugin that a blueprint was written for. */
public enum PluginGeneration {
  /** 1.x, and 2.x up to 2.7. */
  EARLY,
  /** 2.8 to 2.14. */
  LATE,
  THIRD;

  public static final String THIRDS_MODULE = "openstack_plugin.resources.";

  /** The first two have the same tasks. The types of the second give each {@code resource_id}. */
  public static PluginGeneration of(Invocation call) {
    if (call.task().startsWith(THIRDS_MODULE)) {
      return THIRD;
    }
    return call.inputs().get("resource_id").isPresent() ? LATE : EARLY;
  }

  /** What it calls the runtime property {@code id}, {@code type} or {@code name}. */
  String property(String name) {
    return this == THIRD ? name : "external_" + name;
  }

  /** What its runtime properties call a resource's type. */
  String typeOf(ResourceType type) {
    return this == THIRD && type == ResourceType.KEY_PAIRS ? "key_pair" : type.singular();
  }

  public String loginProperty() {
    return this == THIRD ? "client_config" : "openstack_config";
  }
}
