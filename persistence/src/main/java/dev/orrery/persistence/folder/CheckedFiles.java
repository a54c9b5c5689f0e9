package dev.orrery.persistence.folder;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.h2.store.fs.FilePath;
import org.h2.store.fs.FilePathWrapper;

/** An H2 file system whose files are {@link CheckedChannel}s. H2 makes its instances. */
public final class CheckedFiles extends FilePathWrapper {
  private static final String SCHEME = "orrery";

  private static final Map<FileChannel, Path> OPEN = new ConcurrentHashMap<>();

  static {
    FilePath.register(new CheckedFiles());
  }

  /** The name under which H2 opens a file through this file system. */
  static String nameOf(Path file) {
    return SCHEME + ":" + file;
  }

  @Override
  public String getScheme() {
    return SCHEME;
  }

  @Override
  public FileChannel open(String mode) throws IOException {
    FileChannel channel = new CheckedChannel(getBase().open(mode), OPEN::remove);
    OPEN.put(channel, Path.of(getBase().toRealPath().toString()));
    return channel;
  }

  /** H2 keeps a file open and locked if it fails to read the first pages. */
  static void closeLeftOpen(Path file) throws IOException {
    for (Map.Entry<FileChannel, Path> each : OPEN.entrySet()) {
      if (each.getValue().equals(file.toRealPath())) {
        each.getKey().close();
      }
    }
  }
}
