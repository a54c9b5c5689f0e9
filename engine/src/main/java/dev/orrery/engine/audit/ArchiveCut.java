package dev.orrery.engine.audit;

import dev.orrery.api.Digest;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Archive;
import dev.orrery.api.audit.Verification;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.read.replay.Baseline;
import dev.orrery.engine.read.replay.BaselineBuilder;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.spi.storage.JournalRow;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A history up to a seal at which it can be cut. */
record ArchiveCut(HistorySource whole, JournalEntry.OfDeployment seal) implements HistorySource {
  /**
   * The latest cut before the first seal that is not old enough. No execution has events on both
   * sides of it, so one that may still be resumed stays.
   */
  static Optional<ArchiveCut> latest(HistorySource source, Predicate<JournalEntry> isOld) {
    Search search = new Search(source.start().replay(), isOld);
    HistoryRowReader.readOwn(source, search::add);
    return search.found.map(seal -> new ArchiveCut(source, seal));
  }

  private static final class Search {
    private final DeploymentReplay replay;
    private final Predicate<JournalEntry> isOld;
    private Optional<JournalEntry.OfDeployment> unlessResumed = Optional.empty();
    private Optional<JournalEntry.OfDeployment> found = Optional.empty();
    private boolean tooRecent;

    Search(DeploymentReplay replay, Predicate<JournalEntry> isOld) {
      this.replay = replay;
      this.isOld = isOld;
    }

    void add(JournalEntry.OfDeployment entry) {
      replay.apply(entry);
      if (entry.event() instanceof DeploymentEvent.Sealed) {
        tooRecent |= !isOld.test(entry);
        unlessResumed = tooRecent ? unlessResumed : Optional.of(entry);
        if (replay
            .deployment()
            .remembered()
            .allMatch(last -> last.status() == ExecutionStatus.TERMINATED)) {
          confirm();
        }
      } else if (entry.event() instanceof DeploymentEvent.ExecutionStarted
          && replay.deployment().latest().flatMap(Execution::setAside).isEmpty()) {
        confirm();
      } else if (entry.event() instanceof DeploymentEvent.ExecutionResumed) {
        unlessResumed = Optional.empty();
      }
    }

    private void confirm() {
      found = unlessResumed.isPresent() ? unlessResumed : found;
    }
  }

  /** The state at the end of a history. */
  static Baseline baselineOf(HistorySource source) {
    BaselineBuilder builder = new BaselineBuilder(source.start());
    HistoryRowReader.readAll(source, builder::add);
    return builder.build();
  }

  Digest digest() {
    return ((DeploymentEvent.Sealed) seal.event()).digest();
  }

  /** Refuses unless this history, or a copy of it, verifies and ends with the seal. */
  Verification requireVerified(HistorySource copy) {
    Verification result = HistoryVerifier.verify(copy, Optional.of(digest()));
    if (result.fault().isPresent()) {
      throw new Refusal(
          Refusal.Reason.DAMAGED,
          "the history of '%s' does not verify, so nothing was archived: %s"
              .formatted(deploymentId(), result.fault().get()));
    }
    return result;
  }

  @Override
  public String deploymentId() {
    return whole.deploymentId();
  }

  @Override
  public Optional<Archive> follows() {
    return whole.follows();
  }

  @Override
  public void rows(Consumer<JournalRow> reader) {
    whole.rows(
        row -> {
          if (row.position() <= seal.row().position()) {
            reader.accept(row);
          }
        });
  }

  @Override
  public Optional<byte[]> get(Digest digest) {
    return whole.get(digest);
  }

  @Override
  public Optional<FileContent> getFile(Digest digest) {
    return whole.getFile(digest);
  }

  @Override
  public boolean holdsFiles() {
    return whole.holdsFiles();
  }

  @Override
  public Optional<JournalRow> hiddenAfter(String stream, long sequence) {
    return Optional.empty();
  }
}
