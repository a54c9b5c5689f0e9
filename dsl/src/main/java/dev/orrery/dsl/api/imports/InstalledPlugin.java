package dev.orrery.dsl.api.imports;

import java.util.Map;
import java.util.function.Supplier;

/**
 * One version of a plugin that a blueprint can import.
 *
 * @param files by path; each is read only when asked for
 */
public record InstalledPlugin(String name, String version, Map<String, Supplier<byte[]>> files) {
  /** Where its types are, if it has any. */
  public static final String DEFINITION = "plugin.yaml";
}
