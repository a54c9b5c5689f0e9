package dev.orrery.dsl.api.bundle;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

/** A file that may be too large to hold in memory. It can be read any number of times. */
public interface FileContent extends Supplier<byte[]> {
  /** The caller closes the stream. */
  InputStream open() throws IOException;

  /** The same, less its first bytes. */
  default InputStream openAt(long offset) throws IOException {
    InputStream content = open();
    try {
      content.skipNBytes(offset);
      return content;
    } catch (IOException e) {
      content.close();
      throw e;
    }
  }

  long size() throws IOException;

  default boolean isExecutable() {
    return false;
  }

  /** All of it at once, which is only for what is known to be small. */
  @Override
  default byte[] get() {
    try (InputStream content = open()) {
      return content.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes it to that file, whose owner may then run it if this one is executable. */
  default void copyTo(Path file) throws IOException {
    try (InputStream content = open();
        OutputStream copy = Files.newOutputStream(file)) {
      content.transferTo(copy);
    }
    if (isExecutable()) {
      DiskContent.makeExecutable(file);
    }
  }

  static FileContent of(Path file) {
    return new DiskContent(file);
  }

  static FileContent of(byte[] bytes) {
    return new FileContent() {
      @Override
      public InputStream open() {
        return new ByteArrayInputStream(bytes);
      }

      @Override
      public long size() {
        return bytes.length;
      }
    };
  }

  /** The files of an engine's blueprints and plugins are of this type. Any other is read now. */
  static FileContent of(Supplier<byte[]> file) {
    return file instanceof FileContent content ? content : of(file.get());
  }
}
