package dev.orrery.dsl.library;

import java.util.List;
import java.util.Optional;

/** The types that a blueprint may expect of a built-in plugin, and that the library lacks. */
public final class MissingTypes {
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

  private MissingTypes() {}

  /** Why a type of this name is not built in, if it is one of these. */
  public static Optional<String> reasonFor(String type) {
    return UTILITIES.stream().anyMatch(name -> type.equals(name) || type.startsWith(name + "."))
        ? Optional.of("of the utilities plugin's types, only the proxies are built in")
        : Optional.empty();
  }
}
