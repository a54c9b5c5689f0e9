package dev.orrery.engine.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.engine.archive.Archive;
import dev.orrery.engine.journal.StoredJson;
import dev.orrery.engine.replay.Entry;
import dev.orrery.engine.seal.Hash;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashSet;
import java.util.Set;

/** Copies a history into a file, faults and all, as long as it can be read. */
final class ExportWriter {
  private final Evidence evidence;
  private final Hash checksum = new Hash();
  private final OutputStream out;
  private long lastPosition;

  private ExportWriter(Evidence evidence, OutputStream out) {
    this.evidence = evidence;
    this.out = out;
  }

  static void write(Evidence evidence, Path file) {
    Path folder = file.toAbsolutePath().getParent();
    if (folder == null || (Files.exists(file) && !Files.isRegularFile(file))) {
      throw unwritable(file, "it is not a regular file");
    }
    if (!Files.isDirectory(folder)) {
      throw unwritable(file, "there is no folder " + folder);
    }
    try {
      if (Files.exists(file) && Files.size(file) > 0 && !isExport(file)) {
        throw unwritable(file, "it exists, and is no earlier export");
      }
      // Only its owner can read a temporary file, which suits a copy of the journal.
      Path draft = Files.createTempFile(folder, ".orrery-export", ".tmp");
      try {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(draft))) {
          new ExportWriter(evidence, out).writeAll();
        }
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      } catch (UncheckedIOException e) {
        throw e.getCause();
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw unwritable(file, e.getClass().getSimpleName() + ": " + e.getMessage());
    }
  }

  private static boolean isExport(Path file) {
    try {
      ExportReader.open(file);
      return true;
    } catch (Refusal e) {
      return false;
    }
  }

  private void writeAll() {
    write(new ExportLine.Header(ExportLine.VERSION, evidence.deploymentId()));
    Archive archive = new Archive(evidence);
    Set<Digest> written = new HashSet<>();
    RowReader.readAll(
        evidence,
        entry -> {
          lastPosition = entry.row().position();
          if (entry instanceof Entry.OfDeployment own) {
            for (Digest digest : Named.by(own.event()).content()) {
              if (written.add(digest)) {
                byte[] content = Breach.blaming(own.row(), () -> archive.content(digest));
                write(new ExportLine.Content(digest, new String(content, UTF_8)));
              }
            }
          }
        });
    evidence.rows(
        row -> {
          // A running execution may have journaled more since, whose content is not here.
          if (row.position() <= lastPosition) {
            write(ExportLine.Event.of(row));
          }
        });
    write(new ExportLine.End(checksum.finish()));
  }

  private void write(ExportLine line) {
    line.addTo(checksum);
    try {
      out.write(StoredJson.write(line));
      out.write('\n');
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Refusal unwritable(Path file, String reason) {
    return new Refusal(Refusal.Reason.UNAVAILABLE, "cannot write %s: %s".formatted(file, reason));
  }
}
