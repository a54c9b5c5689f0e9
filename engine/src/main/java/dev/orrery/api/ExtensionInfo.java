package dev.orrery.api;

import java.util.List;

/**
 * A jar that was loaded, and the names of what it gave.
 *
 * @param jar its absolute path
 * @param sha256 of the file, to tell whether two machines have the same one
 */
public record ExtensionInfo(
    String jar, String sha256, List<String> workflows, List<String> plugins) {
  public ExtensionInfo {
    workflows = List.copyOf(workflows);
    plugins = List.copyOf(plugins);
  }
}
