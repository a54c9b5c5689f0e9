package dev.orrery.engine.audit;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.orrery.api.Activity;
import dev.orrery.api.Digest;
import dev.orrery.api.OperationRef;
import dev.orrery.api.audit.Archive;
import dev.orrery.engine.store.journal.StoredJson;
import dev.orrery.engine.store.seal.TextHash;
import dev.orrery.spi.storage.JournalRow;
import java.time.Instant;
import java.util.Optional;

/** One line of an export: a header, then the content, then the events, then the end. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "is")
@JsonSubTypes({
  @JsonSubTypes.Type(value = ExportLine.Header.class, name = "orrery-audit-export"),
  @JsonSubTypes.Type(value = ExportLine.Content.class, name = "content"),
  @JsonSubTypes.Type(value = ExportLine.FilePiece.class, name = "file"),
  @JsonSubTypes.Type(value = ExportLine.Event.class, name = "event"),
  @JsonSubTypes.Type(value = ExportLine.Log.class, name = "log"),
  @JsonSubTypes.Type(value = ExportLine.End.class, name = "end")
})
sealed interface ExportLine {
  int VERSION = 1;

  /** Adds this line to the checksum that the last line holds. */
  void addTo(TextHash checksum);

  /**
   * The first line.
   *
   * @param after the archive that holds the history before it
   * @param archive whether it is an archive itself, and so the only copy
   */
  record Header(
      int version,
      String deploymentId,
      Optional<Boolean> files,
      Optional<Archive> after,
      Optional<Boolean> archive)
      implements ExportLine {
    @Override
    public void addTo(TextHash checksum) {
      checksum.add(deploymentId);
      files.ifPresent(held -> checksum.add(held.toString()));
      after.map(StoredJson::text).ifPresent(checksum::add);
      archive.map(String::valueOf).ifPresent(checksum::add);
    }
  }

  record Content(Digest digest, String text) implements ExportLine {
    @Override
    public void addTo(TextHash checksum) {
      checksum.add(digest.hex()).add(text);
    }
  }

  /** A file's pieces follow one another, and all but the last have the full size. */
  record FilePiece(Digest digest, String base64) implements ExportLine {
    static final int FULL_SIZE = 768 * 1024;

    @Override
    public void addTo(TextHash checksum) {
      checksum.add(digest.hex()).add(base64);
    }
  }

  /** The payload is a string, since a seal covers its exact text. */
  record Event(
      long position, String stream, long sequence, String type, String payload, boolean endsWrite)
      implements ExportLine {
    static Event of(JournalRow row) {
      return new Event(
          row.position(), row.stream(), row.sequence(), row.type(), row.payload(), row.endsWrite());
    }

    JournalRow toRow() {
      return new JournalRow(position, stream, sequence, type, payload, endsWrite);
    }

    @Override
    public void addTo(TextHash checksum) {
      checksum.add(Long.toString(position)).add(toRow());
    }
  }

  /** Only an archive has log lines. */
  record Log(
      Instant time,
      String executionId,
      Optional<OperationRef> operation,
      String level,
      String message)
      implements ExportLine {
    static Log of(Activity line) {
      return new Log(
          line.time(),
          line.executionId().orElseThrow(),
          line.operation(),
          line.level().label(),
          line.message());
    }

    @Override
    public void addTo(TextHash checksum) {
      checksum.add(StoredJson.text(this));
    }
  }

  record End(Digest checksum) implements ExportLine {
    @Override
    public void addTo(TextHash unused) {}
  }
}
