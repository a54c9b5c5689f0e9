package dev.orrery.dsl.library;

import java.util.List;
import java.util.Optional;

/** The types that a blueprint may expect of a built-in plugin, and that the library lacks. */
public final class Omissions {
  private static final List<String> UTILITIES =
      List.of(
          "cloudify.datatypes.File",
          "cloudify.datatypes.ftp_auth",
          "cloudify.datatypes.key",
          "cloudify.datatypes.terminal_auth",
          "cloudify.keys.nodes",
          "cloudify.nodes.CloudInit",
          "cloudify.nodes.ConfigurationLoader",
          "cloudify.nodes.File",
          "cloudify.nodes.ftp",
          "cloudify.nodes.keys",
          "cloudify.nodes.resources",
          "cloudify.nodes.rest",
          "cloudify.nodes.secrets",
          "cloudify.nodes.terminal",
          "cloudify.relationships.load_from_config",
          "cloudify.relationships.resources",
          "cloudify.rest",
          "cloudify.terminal",
          "configuration_loader",
          "load_from_config");
  private static final List<String> OPENSTACK_3 =
      List.of(
          "cloudify.nodes.openstack",
          "cloudify.relationships.openstack",
          "cloudify.types.openstack");

  private Omissions() {}

  /** Why a type of this name is not built in, if it is one of these. */
  public static Optional<String> reasonFor(String type) {
    if (isAmong(UTILITIES, type)) {
      return Optional.of("of the utilities plugin's types, only the proxies are built in");
    }
    return isAmong(OPENSTACK_3, type)
        ? Optional.of("it is of the OpenStack plugin 3.x, and only 1.x and 2.x are built in")
        : Optional.empty();
  }

  private static boolean isAmong(List<String> namesAndFamilies, String type) {
    return namesAndFamilies.stream()
        .anyMatch(name -> type.equals(name) || type.startsWith(name + "."));
  }
}
