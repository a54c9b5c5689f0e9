package dev.orrery.engine.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.store.content.AtomicFile;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.journal.StoredJson;
import dev.orrery.engine.store.seal.TextHash;
import dev.orrery.spi.storage.JournalRow;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.io.function.Uncheck;

/** Copies a history into a file, faults and all, as long as it can be read. */
final class ExportWriter {
  private final HistorySource source;
  private final TextHash checksum = new TextHash();
  private final OutputStream out;
  private final boolean withFiles;
  private final ContentStore contents;
  private final Set<Digest> written = new HashSet<>();
  private long lastPosition;

  private ExportWriter(HistorySource source, OutputStream out, boolean withFiles) {
    this.withFiles = withFiles;
    this.contents = new ContentStore(source);
    this.source = source;
    this.out = out;
  }

  static void write(HistorySource source, Path file) {
    write(source, file, false);
  }

  static void write(HistorySource source, Path file, boolean withFiles) {
    if (withFiles && !source.holdsFiles()) {
      throw Refusal.invalid("this export was made without the files, so it cannot give them");
    }
    if (Files.isRegularFile(file) && file.toFile().length() > 0 && !isExport(file)) {
      throw AtomicFile.unwritable(file, "it exists, and is no earlier export");
    }
    AtomicFile.write(file, out -> new ExportWriter(source, out, withFiles).writeAll());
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
    write(
        new ExportLine.Header(
            ExportLine.VERSION,
            source.deploymentId(),
            withFiles ? Optional.of(true) : Optional.empty()));
    HistoryRowReader.readAll(
        source,
        entry -> {
          lastPosition = entry.row().position();
          entry.content().forEach(digest -> writeContent(digest, entry.row()));
          if (withFiles && entry instanceof JournalEntry.OfDeployment own) {
            own.event().references().files().ifPresent(list -> writeFiles(list, own.row()));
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

  private void writeContent(Digest digest, JournalRow namedBy) {
    if (written.add(digest)) {
      byte[] content = HistoryFaultException.blaming(namedBy, () -> contents.content(digest));
      write(new ExportLine.Content(digest, new String(content, UTF_8)));
    }
  }

  private void writeFiles(Digest list, JournalRow namedBy) {
    writeContent(list, namedBy);
    for (Digest digest : contents.files(list).files().values()) {
      if (written.add(digest)) {
        Uncheck.run(() -> writeFile(digest));
      }
    }
  }

  private void writeFile(Digest digest) throws IOException {
    try (InputStream content = contents.fileContent(digest, false).open()) {
      byte[] piece;
      do {
        piece = content.readNBytes(ExportLine.FilePiece.FULL_SIZE);
        write(new ExportLine.FilePiece(digest, Base64.getEncoder().encodeToString(piece)));
      } while (piece.length == ExportLine.FilePiece.FULL_SIZE);
    }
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
