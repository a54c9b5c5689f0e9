package dev.orrery.engine.store.content;

import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.support.DraftFile;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.function.IOConsumer;

/** Writes a file that a user asked for, as a {@link DraftFile}, or says why it cannot. */
public final class AtomicFile {

  private AtomicFile() {}

  /**
   * Writes the file, in place of any other.
   *
   * @throws Refusal if it cannot be written
   */
  public static void write(Path file, IOConsumer<OutputStream> content) {
    requireWritable(file);
    try (DraftFile draft = DraftFile.of(file)) {
      try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(draft.path()))) {
        content.accept(out);
      } catch (UncheckedIOException e) {
        throw e.getCause();
      }
      draft.publish();
    } catch (IOException e) {
      throw unwritable(file, e);
    }
  }

  public static Refusal unwritable(Path file, String reason) {
    return new Refusal(Refusal.Reason.UNAVAILABLE, "cannot write %s: %s".formatted(file, reason));
  }

  public static void requireWritable(Path file) {
    Path folder = file.toAbsolutePath().getParent();
    if (folder == null || (Files.exists(file) && !Files.isRegularFile(file))) {
      throw unwritable(file, "it is not a regular file");
    }
    if (!Files.isDirectory(folder)) {
      throw unwritable(file, "there is no folder " + folder);
    }
  }

  public static Refusal unwritable(Path file, IOException cause) {
    return unwritable(
        file,
        cause instanceof AccessDeniedException
            ? "permission denied"
            : String.valueOf(cause.getMessage()));
  }
}
