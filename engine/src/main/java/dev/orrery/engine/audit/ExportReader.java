package dev.orrery.engine.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.MappingIterator;
import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Archive;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.dsl.api.support.PieceStream;
import dev.orrery.engine.store.journal.StoredJson;
import dev.orrery.engine.store.seal.TextHash;
import dev.orrery.spi.storage.JournalRow;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** A history in an export. Only where each content stands in the file is kept in memory. */
final class ExportReader implements HistorySource {
  private final Path file;
  private final String deploymentId;
  private final Map<Digest, Long> offsets = new HashMap<>();
  private final Map<Digest, List<Long>> pieceOffsets = new HashMap<>();
  private final ExportLine.Header header;

  private ExportReader(Path file, ExportLine.Header header) {
    this.file = file;
    this.deploymentId = header.deploymentId();
    this.header = header;
  }

  static ExportReader open(Path file) {
    try (Lines lines = new Lines(file, 0)) {
      ExportReader reader = new ExportReader(file, lines.header());
      while (true) {
        ExportLine line = lines.next().orElse(null);
        if (line instanceof ExportLine.Content content) {
          reader.offsets.putIfAbsent(content.digest(), lines.offset);
        } else if (line instanceof ExportLine.FilePiece piece) {
          reader
              .pieceOffsets
              .computeIfAbsent(piece.digest(), any -> new ArrayList<>())
              .add(lines.offset);
        } else {
          return reader;
        }
      }
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  @Override
  public String deploymentId() {
    return deploymentId;
  }

  @Override
  public void rows(Consumer<JournalRow> reader) {
    try (Lines lines = new Lines(file, 0)) {
      TextHash checksum = new TextHash();
      ExportLine line = lines.header();
      while (!(line instanceof ExportLine.End end)) {
        line.addTo(checksum);
        if (line instanceof ExportLine.Event event) {
          reader.accept(event.toRow());
        }
        line = lines.next().orElseThrow(() -> lines.damaged("the file ends here, cut short"));
      }
      if (!end.checksum().equals(checksum.finish())) {
        throw lines.damaged("this checksum does not fit the lines before it");
      }
      if (lines.next().isPresent()) {
        throw lines.damaged("it follows the end");
      }
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  @Override
  public Optional<byte[]> get(Digest digest) {
    Long offset = offsets.get(digest);
    if (offset == null) {
      return inPieces(digest).map(FileContent::get);
    }
    try (Lines lines = new Lines(file, offset)) {
      return lines.next().orElse(null) instanceof ExportLine.Content content
          ? Optional.of(content.text().getBytes(UTF_8))
          : Optional.empty();
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  @Override
  public Optional<FileContent> getFile(Digest digest) {
    return inPieces(digest).or(() -> get(digest).map(FileContent::of));
  }

  private Optional<FileContent> inPieces(Digest digest) {
    return Optional.ofNullable(pieceOffsets.get(digest)).map(PiecedFile::new);
  }

  private final class PiecedFile implements FileContent {
    private final List<Long> starts;

    PiecedFile(List<Long> starts) {
      this.starts = starts;
    }

    @Override
    public InputStream open() {
      return new PieceStream(ExportLine.FilePiece.FULL_SIZE, this::piece);
    }

    @Override
    public long size() {
      int last = starts.size() - 1;
      return (long) last * ExportLine.FilePiece.FULL_SIZE + piece(last).length;
    }

    /** One that is missing or spoilt is empty, and the file then does not fit its digest. */
    private byte[] piece(int index) {
      if (index >= starts.size()) {
        return new byte[0];
      }
      try (Lines lines = new Lines(file, starts.get(index))) {
        return lines.next().orElse(null) instanceof ExportLine.FilePiece piece
            ? Base64.getDecoder().decode(piece.base64())
            : new byte[0];
      } catch (IllegalArgumentException notBase64) {
        return new byte[0];
      } catch (IOException e) {
        throw unreadable(file, e);
      }
    }
  }

  @Override
  public boolean holdsFiles() {
    return header.files().orElse(false);
  }

  @Override
  public Optional<Archive> follows() {
    return header.after();
  }

  boolean isArchive() {
    return header.archive().orElse(false);
  }

  @Override
  public Optional<JournalRow> hiddenAfter(String stream, long sequence) {
    return Optional.empty();
  }

  static Refusal unreadable(Path file, IOException cause) {
    return cause instanceof NoSuchFileException
        ? new Refusal(Refusal.Reason.NOT_FOUND, "there is no file " + file, cause)
        : new Refusal(
            Refusal.Reason.UNAVAILABLE,
            "cannot read %s (%s)".formatted(file, cause.getClass().getSimpleName()),
            cause);
  }

  private static final class Lines implements AutoCloseable {
    private final Path file;
    private final InputStream in;
    private final MappingIterator<ExportLine> values;
    private long offset;
    private int number = 1;

    Lines(Path file, long start) throws IOException {
      this.file = file;
      in = Files.newInputStream(file);
      try {
        in.skipNBytes(start);
        values = StoredJson.readEach(in, ExportLine.class);
      } catch (IOException e) {
        in.close();
        throw e;
      }
    }

    ExportLine.Header header() throws IOException {
      Refusal foreign =
          new Refusal(
              Refusal.Reason.DAMAGED,
              file + " is not an audit export, or its first line is damaged");
      try {
        if (!(next().orElse(null) instanceof ExportLine.Header header)) {
          throw foreign;
        }
        if (header.version() != ExportLine.VERSION) {
          throw Refusal.unsupported(
              "%s is an export of version %d, and this Orrery reads version %d"
                  .formatted(file, header.version(), ExportLine.VERSION));
        }
        return header;
      } catch (HistoryFaultException e) {
        foreign.addSuppressed(e);
        throw foreign;
      }
    }

    Optional<ExportLine> next() throws IOException {
      try {
        if (!values.hasNextValue()) {
          return Optional.empty();
        }
        offset = values.getParser().currentTokenLocation().getByteOffset();
        number = values.getParser().currentTokenLocation().getLineNr();
        return Optional.of(
            Optional.ofNullable(values.nextValue()).orElseThrow(() -> damaged("it is null")));
      } catch (JsonProcessingException e) {
        number = Math.max(number, values.getParser().currentTokenLocation().getLineNr());
        throw damaged("it is no whole line of an export");
      }
    }

    HistoryFaultException damaged(String problem) {
      return HistoryFaultException.of(
          "the export %s is damaged at line %d: %s".formatted(file, number, problem));
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }
}
