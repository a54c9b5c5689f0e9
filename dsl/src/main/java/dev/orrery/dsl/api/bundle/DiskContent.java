package dev.orrery.dsl.api.bundle;

import static java.nio.file.attribute.PosixFilePermission.OWNER_EXECUTE;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Set;

/** A file on disk. */
record DiskContent(Path file) implements FileContent {
  @Override
  public InputStream open() throws IOException {
    return Files.newInputStream(file);
  }

  @Override
  public long size() throws IOException {
    return Files.size(file);
  }

  /** By its mode, since {@link Files#isExecutable} says no in a folder mounted with noexec. */
  @Override
  public boolean isExecutable() {
    try {
      return Files.getPosixFilePermissions(file).contains(OWNER_EXECUTE);
    } catch (IOException | UnsupportedOperationException e) {
      // Reading the file will say what is wrong with it.
      return false;
    }
  }

  static void makeExecutable(Path file) throws IOException {
    if (file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Set<PosixFilePermission> mode = Files.getPosixFilePermissions(file);
      mode.add(OWNER_EXECUTE);
      Files.setPosixFilePermissions(file, mode);
    }
  }
}
