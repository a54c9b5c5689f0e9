package dev.orrery.dsl.api.bundle;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.PathUtils;

/** An archive's content, in a temporary folder. */
record UnpackedArchive(Path archive, Path folder) implements AutoCloseable {
  /** Messages call the file {@code archive}. */
  static UnpackedArchive from(Path file, Path archive, ArchiveFormat format) {
    try {
      var unpacked = new UnpackedArchive(archive, Files.createTempDirectory("orrery-blueprint-"));
      try {
        new ArchiveExtractor(archive, unpacked.folder()).run(file, format);
        return unpacked;
      } catch (IOException | RuntimeException e) {
        unpacked.close();
        throw e;
      }
    } catch (IllegalArgumentException e) {
      throw new BundleException("cannot unpack '" + archive + "': it is damaged, or no archive");
    } catch (IOException e) {
      throw new BundleException("cannot unpack '" + archive + "'", e);
    }
  }

  /** An unpacked file's name, as one who knows only the archive would look for it. */
  String describe(String file) {
    return file.replace(folder.toString(), archive.toString());
  }

  @Override
  public void close() {
    try {
      PathUtils.deleteDirectory(folder);
    } catch (IOException e) {
      throw new BundleException("cannot remove '" + folder + "'", e);
    }
  }
}
