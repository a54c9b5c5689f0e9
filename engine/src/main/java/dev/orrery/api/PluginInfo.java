package dev.orrery.api;

import java.time.Instant;
import java.util.List;

/**
 * One version of an installed Python plugin.
 *
 * @param name its package's, in lower case with dashes
 * @param declares what its {@code plugin.yaml} calls it, which is how operations begin
 * @param files the stored list of its files
 */
public record PluginInfo(
    String name,
    String version,
    List<String> declares,
    Digest files,
    String createdBy,
    Instant createdAt) {
  public PluginInfo {
    declares = List.copyOf(declares);
  }
}
