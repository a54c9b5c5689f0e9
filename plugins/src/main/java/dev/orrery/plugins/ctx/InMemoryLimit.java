package dev.orrery.plugins.ctx;

import dev.orrery.dsl.api.bundle.FileContent;
import java.io.IOException;
import java.nio.file.NoSuchFileException;

/** The limit on what is held in memory: a script, a template, or what a script asks to read. */
final class InMemoryLimit {
  /** Text is copied several times on its way to a script. */
  static final long LARGEST_BYTES = Math.max(16, Runtime.getRuntime().maxMemory() >> 24) << 20;

  private InMemoryLimit() {}

  /** Beyond the limit it throws {@link NoSuchFileException}, since asking again would not help. */
  static byte[] read(FileContent file, String name) throws IOException {
    if (file.size() > LARGEST_BYTES) {
      throw tooLarge(name);
    }
    return file.get();
  }

  static NoSuchFileException tooLarge(String name) {
    return new NoSuchFileException(
        "'%s' is over %d MiB, the most that is read whole; use download-resource, or raise -Xmx"
            .formatted(name, LARGEST_BYTES >> 20));
  }
}
