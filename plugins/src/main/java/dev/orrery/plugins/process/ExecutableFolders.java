package dev.orrery.plugins.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds a local folder that is not mounted noexec, as {@code remote.sh} does on a host. */
final class ExecutableFolders {
  private ExecutableFolders() {}

  /**
   * The temporary folder, or else another that lets programs run.
   *
   * @throws IOException if the temporary folder cannot even be written
   */
  static Optional<Path> startingWith(Path temporary) throws IOException {
    if (runsPrograms(temporary)) {
      return Optional.of(temporary);
    }
    return Stream.of(
            "/var/tmp",
            System.getProperty("user.home"),
            System.getenv("XDG_RUNTIME_DIR"),
            "/dev/shm")
        .filter(Objects::nonNull)
        .map(Path::of)
        .filter(ExecutableFolders::isUsable)
        .findFirst();
  }

  private static boolean isUsable(Path folder) {
    try {
      return runsPrograms(folder);
    } catch (IOException unwritable) {
      return false;
    }
  }

  private static boolean runsPrograms(Path folder) throws IOException {
    Path trial =
        Files.createTempFile(
            folder,
            "orrery-",
            "",
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    try {
      return Files.isExecutable(trial);
    } finally {
      Files.delete(trial);
    }
  }
}
