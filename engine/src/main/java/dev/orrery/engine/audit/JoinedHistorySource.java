package dev.orrery.engine.audit;

import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Archive;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.engine.read.replay.HistoryStart;
import dev.orrery.spi.storage.JournalRow;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** An archive and the history that follows it, as one. */
record JoinedHistorySource(HistorySource archive, HistorySource rest) implements HistorySource {
  /** Puts these archives, given in any order, in front of a history. */
  static HistorySource of(HistorySource source, List<Path> files) {
    Map<Digest, Path> unused = new LinkedHashMap<>();
    files.forEach(file -> unused.put(ArchiveWriter.digestOf(file), file));
    HistorySource joined = source;
    while (!unused.isEmpty()) {
      HistoryStart start = joined.start();
      Path file = start.archive().map(Archive::export).map(unused::remove).orElse(null);
      if (file == null) {
        throw Refusal.invalid(
            "%s is not the archive that the history of '%s' follows, or it was changed%s"
                .formatted(unused.values().iterator().next(), source.deploymentId(), start.hint()));
      }
      joined = new JoinedHistorySource(ExportReader.open(file), joined);
    }
    return joined;
  }

  @Override
  public void checkJoins() {
    // Both are written anew, as a later Orrery may write an equal state in another way.
    if (!Arrays.equals(ArchiveCut.baselineOf(archive).stored(), rest.start().baseline().stored())) {
      throw HistoryFaultException.of(
          "the archive's events do not lead to the state that was stored at its end"
              + rest.start().hint());
    }
    rest.checkJoins();
  }

  @Override
  public String deploymentId() {
    return rest.deploymentId();
  }

  @Override
  public Optional<Archive> follows() {
    return archive.follows();
  }

  @Override
  public void rows(Consumer<JournalRow> reader) {
    archive.rows(reader);
    rest.rows(reader);
  }

  @Override
  public Optional<byte[]> get(Digest digest) {
    return rest.get(digest).or(() -> archive.get(digest));
  }

  @Override
  public Optional<FileContent> getFile(Digest digest) {
    return rest.getFile(digest).or(() -> archive.getFile(digest));
  }

  @Override
  public boolean holdsFiles() {
    return archive.holdsFiles() && rest.holdsFiles();
  }

  @Override
  public Optional<JournalRow> hiddenAfter(String stream, long sequence) {
    return rest.hiddenAfter(stream, sequence);
  }
}
