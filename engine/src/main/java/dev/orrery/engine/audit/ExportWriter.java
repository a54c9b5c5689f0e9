package dev.orrery.engine.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.Activity;
import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.engine.deployment.ReferencedContent;
import dev.orrery.engine.read.replay.HistoryStart;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.store.content.AtomicFile;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.journal.StoredJson;
import dev.orrery.engine.store.seal.TextHash;
import java.io.BufferedOutputStream;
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
import java.util.function.Consumer;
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
    if (Files.isRegularFile(file) && file.toFile().length() > 0) {
      requireReplaceable(file);
    }
    AtomicFile.write(
        file, out -> new ExportWriter(source, out, withFiles).writeAll(Optional.empty()));
  }

  /** Writes into an empty file the history, its blueprints' files, and these log lines. */
  static void writeArchive(HistorySource source, Consumer<Consumer<Activity>> log, Path file)
      throws IOException {
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
      new ExportWriter(source, out, true).writeAll(Optional.of(log));
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private static void requireReplaceable(Path file) {
    boolean isArchive;
    try {
      isArchive = ExportReader.open(file).isArchive();
    } catch (Refusal e) {
      throw AtomicFile.unwritable(file, "it exists, and is no earlier export");
    }
    if (isArchive) {
      throw AtomicFile.unwritable(
          file, "it is an archive, which may be the only copy of its history");
    }
  }

  private void writeAll(Optional<Consumer<Consumer<Activity>>> archivedLog) {
    HistoryStart start = source.start();
    write(
        new ExportLine.Header(
            ExportLine.VERSION,
            source.deploymentId(),
            withFiles ? Optional.of(true) : Optional.empty(),
            start.archive(),
            archivedLog.map(any -> true)));
    start.archive().ifPresent(last -> writeContent(last.baseline()));
    for (ReferencedContent named : start.baseline().references()) {
      named.content().forEach(this::writeContent);
      named.files().filter(any -> withFiles).ifPresent(this::writeFiles);
    }
    HistoryRowReader.readAll(
        source,
        entry -> {
          lastPosition = entry.row().position();
          writeNamedBy(entry);
        });
    source.rows(
        row -> {
          // A running execution may have journaled more since, whose content is not here.
          if (row.position() <= lastPosition) {
            write(ExportLine.Event.of(row));
          }
        });
    archivedLog.ifPresent(log -> log.accept(line -> write(ExportLine.Log.of(line))));
    write(new ExportLine.End(checksum.finish()));
  }

  private void writeNamedBy(JournalEntry entry) {
    for (Digest digest : entry.content()) {
      if (written.add(digest)) {
        writeText(
            digest, HistoryFaultException.blaming(entry.row(), () -> contents.content(digest)));
      }
    }
    if (withFiles && entry instanceof JournalEntry.OfDeployment own) {
      own.event().references().files().ifPresent(this::writeFiles);
    }
  }

  private void writeContent(Digest digest) {
    if (written.add(digest)) {
      writeText(digest, contents.content(digest));
    }
  }

  private void writeText(Digest digest, byte[] content) {
    write(new ExportLine.Content(digest, new String(content, UTF_8)));
  }

  private void writeFiles(Digest list) {
    writeContent(list);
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
