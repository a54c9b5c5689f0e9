package dev.orrery.plugins.input;

import com.typesafe.config.Config;
import java.nio.file.Path;
import java.util.Optional;

/** Paths on this machine, as people write them. */
public final class LocalPaths {
  private LocalPaths() {}

  /** With the home folder for a first {@code ~}. */
  public static Path of(String written) {
    return written.equals("~") || written.startsWith("~/")
        ? Path.of(System.getProperty("user.home"), written.substring(1))
        : Path.of(written);
  }

  /** A setting's. A relative one counts from the file that holds the setting. */
  public static Path at(Config config, String path) {
    Path file = of(config.getString(path));
    return Optional.ofNullable(config.getValue(path).origin().filename())
        .map(holder -> Path.of(holder).resolveSibling(file))
        .orElse(file)
        .toAbsolutePath();
  }
}
