package dev.orrery.engine.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.store.content.AtomicFile;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.journal.StoredJson;
import dev.orrery.engine.store.seal.TextHash;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/** Copies a history into a file, faults and all, as long as it can be read. */
final class ExportWriter {
  private final HistorySource source;
  private final TextHash checksum = new TextHash();
  private final OutputStream out;
  private long lastPosition;

  private ExportWriter(HistorySource source, OutputStream out) {
    this.source = source;
    this.out = out;
  }

  static void write(HistorySource source, Path file) {
    if (Files.isRegularFile(file) && file.toFile().length() > 0 && !isExport(file)) {
      throw AtomicFile.unwritable(file, "it exists, and is no earlier export");
    }
    AtomicFile.write(file, out -> new ExportWriter(source, out).writeAll());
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
    write(new ExportLine.Header(ExportLine.VERSION, source.deploymentId()));
    ContentStore contents = new ContentStore(source);
    Set<Digest> written = new HashSet<>();
    HistoryRowReader.readAll(
        source,
        entry -> {
          lastPosition = entry.row().position();
          if (entry instanceof JournalEntry.OfDeployment own) {
            for (Digest digest : own.event().references().content()) {
              if (written.add(digest)) {
                byte[] content =
                    HistoryFaultException.blaming(own.row(), () -> contents.content(digest));
                write(new ExportLine.Content(digest, new String(content, UTF_8)));
              }
            }
          }
        });
    source.rows(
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
