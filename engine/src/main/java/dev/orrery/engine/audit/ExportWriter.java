package dev.orrery.engine.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.engine.archive.Archive;
import dev.orrery.engine.journal.StoredJson;
import dev.orrery.engine.replay.Entry;
import dev.orrery.engine.seal.Hash;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
    if (Files.isRegularFile(file) && file.toFile().length() > 0 && !isExport(file)) {
      throw WholeFile.unwritable(file, "it exists, and is no earlier export");
    }
    WholeFile.write(file, out -> new ExportWriter(evidence, out).writeAll());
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
}
