package dev.orrery.plugins.process;

import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;

/** Files that ship in the jar. */
public final class BundledFiles {
  private BundledFiles() {}

  public static byte[] read(Class<?> neighbour, String name) throws IOException {
    try (InputStream in = Objects.requireNonNull(neighbour.getResourceAsStream(name), name)) {
      return in.readAllBytes();
    }
  }
}
