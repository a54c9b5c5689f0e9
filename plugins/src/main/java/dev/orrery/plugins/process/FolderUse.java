package dev.orrery.plugins.process;

import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.UUID;

/**
 * Notes that an attempt's processes use a working folder. If the engine dies, their launcher gives
 * them time to write their state, and the next engine waits for that.
 *
 * @param note a link to the attempt's own folder, which goes when its launcher has ended the job
 * @param request tells {@code launcher.sh} to begin with SIGTERM
 */
record FolderUse(Path note, Path request) {
  private static final String THIS_PROCESS = UUID.randomUUID() + ".";

  /** Longer than a launcher waits. One that was killed itself never removes its folder. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

  static FolderUse begin(Path workFolder, Path attempt) throws IOException {
    // Its name ends as the working folder's does, so a purge finds what a crash has left.
    Path notes = workFolder.resolveSibling(".users-" + workFolder.getFileName());
    Path note = notes.resolve(THIS_PROCESS + attempt.getFileName());
    synchronized (FolderUse.class) {
      Files.createDirectories(notes);
      Files.createSymbolicLink(note, attempt);
    }
    return new FolderUse(note, Files.createFile(attempt.resolve(".gentle")));
  }

  /** Returns once the processes of earlier engines have left the working folder. */
  void awaitOthers() throws IOException, InterruptedException {
    long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
    try (DirectoryStream<Path> others =
        Files.newDirectoryStream(
            notes(), each -> !String.valueOf(each.getFileName()).startsWith(THIS_PROCESS))) {
      for (Path other : others) {
        while (Files.exists(other) && System.nanoTime() - deadline < 0) {
          Thread.sleep(50);
        }
        Files.deleteIfExists(other);
      }
    }
  }

  void end() throws IOException {
    Files.deleteIfExists(request);
    Files.deleteIfExists(note);
    synchronized (FolderUse.class) {
      try {
        Files.deleteIfExists(notes());
      } catch (DirectoryNotEmptyException stillUsed) {
        // The last user removes it.
      }
    }
  }

  private Path notes() {
    return Objects.requireNonNull(note.getParent());
  }
}
