package dev.orrery.spi.plugin;

import java.util.Optional;

/** The name and the version of a plugin's package, as far as they are stated. */
public record PackageIdentity(Optional<String> name, Optional<String> version) {
  public static final PackageIdentity UNSTATED =
      new PackageIdentity(Optional.empty(), Optional.empty());
}
