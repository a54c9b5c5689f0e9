package dev.orrery.dsl.api.support;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/**
 * A file that is written under another name and then renamed, so that its target appears whole or
 * not at all. Closing it deletes a draft that was not published.
 */
public record DraftFile(Path path, Path target) implements Closeable {
  /** Makes an empty draft beside the target, which only its owner can read. */
  public static DraftFile of(Path target) throws IOException {
    return new DraftFile(Files.createTempFile(folderOf(target), ".orrery", ".tmp"), target);
  }

  /** Replaces the target in one step. It syncs nothing. */
  public void publish() throws IOException {
    Files.move(path, target, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Makes sure that a file would be found in its folder after a loss of power. */
  public static void syncFolderOf(Path file) throws IOException {
    try (FileChannel entries = FileChannel.open(folderOf(file))) {
      entries.force(true);
    }
  }

  private static Path folderOf(Path file) {
    return requireNonNull(file.toAbsolutePath().getParent());
  }

  @Override
  public void close() throws IOException {
    Files.deleteIfExists(path);
  }
}
