package dev.orrery.engine.audit.store;

import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Act;
import dev.orrery.api.audit.Fault;
import dev.orrery.api.audit.StoreVerification;
import dev.orrery.engine.audit.CheckedContent;
import dev.orrery.engine.audit.JournalAudit;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.storage.Blobs;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.storage.Journal;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.SealDigest;
import dev.orrery.spi.storage.SealedAct;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Checks a whole store: one pass over the journal for the acts and the digest, and then each
 * deployment by itself. Of a deployment that is not purged it holds the id, and of events none.
 */
public final class StoreVerifier {
  /** What the pass has seen under one key. */
  private static final class Trace {
    @Nullable String id;
    boolean hasRows;

    /** The position of the latest seal that was removed. */
    OptionalLong removedSeal = OptionalLong.empty();

    /** Whether a seal that is still there follows it. An archive's own is such a one. */
    boolean sealedSince;

    boolean archivedSince;
  }

  private final Journal journal;
  private final History history;
  private final Blobs blobs;
  private final CheckedContent content;
  private final StoreDigest digest;
  private final Map<String, ActChain> chains = new HashMap<>();
  private final Map<String, Trace> traces = new LinkedHashMap<>();
  private final List<StoreVerification.Finding> faults = new ArrayList<>();
  private final List<Act> removals = new ArrayList<>();
  private long safe;
  private long deployments;
  private long events;
  private long acts;

  private StoreVerifier(Journal journal, History history, Blobs blobs, Optional<Digest> expected) {
    this.journal = journal.unchecked();
    this.history = history.unchecked();
    this.blobs = blobs;
    this.content = new CheckedContent(blobs);
    this.digest = new StoreDigest(expected);
  }

  public static StoreVerification verify(
      Journal journal, History history, Blobs blobs, Optional<Digest> expected) {
    return new StoreVerifier(journal, history, blobs, expected).run();
  }

  private StoreVerification run() {
    safe = journal.safePosition();
    for (long after = Long.MIN_VALUE; after < safe; ) {
      after = readPage(after);
    }
    digest
        .missed()
        .map(
            "the store has never had the expected digest %s: its past was rewritten or cut short, or the digest is another's"
                ::formatted)
        .ifPresent(problem -> report(Optional.empty(), faultOf(problem)));
    traces.forEach(this::verifyDeployment);
    return new StoreVerification(deployments, events, acts, digest.digest(), removals, faults);
  }

  /**
   * The rows are read first, so that a seal which is removed meanwhile is met twice, and not
   * missed.
   */
  private long readPage(long after) {
    List<JournalRow> rows = journal.rows(after, safe);
    long end = rows.isEmpty() ? safe : rows.get(rows.size() - 1).position();
    Deque<JournalRow> waiting = new ArrayDeque<>(rows);
    for (List<SealDigest> removed = journal.removedSeals(after, end);
        !removed.isEmpty();
        removed = journal.removedSeals(removed.get(removed.size() - 1).position(), end)) {
      for (SealDigest seal : removed) {
        while (!waiting.isEmpty() && waiting.getFirst().position() < seal.position()) {
          add(waiting.removeFirst());
        }
        if (waiting.isEmpty() || waiting.getFirst().position() != seal.position()) {
          addRemoved(seal);
        }
      }
    }
    waiting.forEach(this::add);
    return end;
  }

  private void add(JournalRow row) {
    if (SealedAct.isActStream(row.stream())) {
      acts++;
      chainOf(row.stream()).add(row).ifPresent(this::add);
      digest.add(SealDigest.of(row));
      return;
    }
    events++;
    Trace trace = traceOf(StreamNames.keyOf(row.stream()));
    trace.hasRows = true;
    if (row.type().equals(SealDigest.SEAL_TYPE)) {
      trace.sealedSince = true;
      digest.add(SealDigest.of(row));
    }
  }

  private void addRemoved(SealDigest seal) {
    digest.add(seal);
    Trace trace = traceOf(seal.stream());
    trace.removedSeal = OptionalLong.of(seal.position());
    trace.sealedSince = false;
    trace.archivedSince = false;
  }

  private void add(Act act) {
    String key = StreamNames.ofDeployment(act.id());
    if (isRemoval(act) && digest.hasPassedExpected()) {
      removals.add(act);
    }
    if (is(act, Act.Action.REGISTERED)) {
      traceOf(key).id = act.id();
    } else if (is(act, Act.Action.PURGED)) {
      // Rows that outlast their purge are left with no act that registers them.
      if (Optional.ofNullable(traces.remove(key)).filter(trace -> trace.hasRows).isPresent()) {
        traceOf(key).hasRows = true;
      }
    } else if (is(act, Act.Action.ARCHIVED)) {
      traceOf(key).archivedSince = traceOf(key).sealedSince;
    }
  }

  private void verifyDeployment(String key, Trace trace) {
    String id = trace.id;
    if (id == null) {
      // The safe position may fall between a creation and its act, which is written last.
      if (!happenedMeanwhile(key, act -> is(act, Act.Action.REGISTERED))) {
        report(Optional.empty(), faultOf("no act registers the deployment with the key " + key));
      }
      return;
    }
    deployments++;
    Optional<Fault> fault = faultIn(id).or(() -> unexplainedRemoval(key, trace));
    if (fault.isPresent() && !happenedMeanwhile(key, StoreVerifier::isRemoval)) {
      report(Optional.of(id), fault.get());
    }
  }

  private Optional<Fault> faultIn(String id) {
    try {
      return JournalAudit.of(history, blobs, id).verifyWith(content).fault();
    } catch (Refusal e) {
      return switch (e.reason()) {
        case NOT_FOUND -> Optional.of(faultOf("its whole history was removed, and not by a purge"));
        case DAMAGED -> Optional.of(faultOf(String.valueOf(e.getMessage())));
        default -> throw e;
      };
    }
  }

  /** An archive takes a history's start, so it explains no seal that an older row outlasts. */
  private Optional<Fault> unexplainedRemoval(String key, Trace trace) {
    if (trace.removedSeal.isEmpty()) {
      return Optional.empty();
    }
    long seal = trace.removedSeal.getAsLong();
    if (trace.archivedSince
        && journal.firstOf(key).filter(row -> row.position() < seal).isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        faultOf(
            "its seal at position %d was removed, and not by a purge or an archive"
                .formatted(seal)));
  }

  /**
   * Whether such an act on a deployment has come since the check began. The next check covers it.
   */
  private boolean happenedMeanwhile(String key, Predicate<Act> wanted) {
    AtomicBoolean found = new AtomicBoolean();
    history.readStream(
        SealedAct.TENANT_STREAM,
        chainOf(SealedAct.TENANT_STREAM).sequence(),
        row -> {
          if (row.position() > safe) {
            Act act = SealedAct.read(row).act();
            found.compareAndSet(
                false, wanted.test(act) && StreamNames.ofDeployment(act.id()).equals(key));
          }
        });
    return found.get();
  }

  private static boolean isRemoval(Act act) {
    return is(act, Act.Action.PURGED) || is(act, Act.Action.ARCHIVED);
  }

  private static boolean is(Act act, Act.Action action) {
    return act.subject() == Act.Subject.DEPLOYMENT && act.action() == action;
  }

  private Trace traceOf(String key) {
    return traces.computeIfAbsent(key, any -> new Trace());
  }

  private ActChain chainOf(String stream) {
    return chains.computeIfAbsent(
        stream, any -> new ActChain(fault -> report(Optional.empty(), fault)));
  }

  private static Fault faultOf(String problem) {
    return new Fault(Optional.empty(), problem);
  }

  private void report(Optional<String> deploymentId, Fault fault) {
    if (faults.size() < StoreVerification.MOST_FAULTS) {
      faults.add(new StoreVerification.Finding(deploymentId, fault));
    }
  }
}
