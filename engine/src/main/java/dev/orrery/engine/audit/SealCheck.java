package dev.orrery.engine.audit;

import static dev.orrery.engine.audit.HistoryValidator.require;

import dev.orrery.api.Digest;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.seal.ExecutionDigest;
import dev.orrery.engine.store.seal.ExecutionDigest.StreamRange;
import dev.orrery.engine.store.seal.ExecutionDigestBuilder;
import dev.orrery.engine.store.seal.TextHash;
import dev.orrery.spi.storage.JournalRow;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes each seal again from the rows before it, and says where the two differ. */
final class SealCheck {
  private final ContentStore contents;
  private final ExecutionDigestBuilder builder = new ExecutionDigestBuilder();
  private Optional<Digest> previous;

  /**
   * The latest row. It joins the execution digest unless a seal follows, which covers it by itself.
   */
  private Optional<JournalRow> held = Optional.empty();

  SealCheck(ContentStore contents, Optional<Digest> previous) {
    this.previous = previous;
    this.contents = contents;
  }

  /** Takes the next entry, and gives its digest if it is a seal, which then holds. */
  Optional<Digest> add(JournalEntry entry) {
    if (entry.event() instanceof DeploymentEvent.Sealed seal) {
      check(seal, entry.row());
      held = Optional.empty();
      previous = Optional.of(seal.digest());
      return previous;
    }
    held.ifPresent(builder::add);
    held = Optional.of(entry.row());
    return Optional.empty();
  }

  private void check(DeploymentEvent.Sealed seal, JournalRow row) {
    String payload = DeploymentEvent.CODEC.encode(seal, List.of()).payload();
    require(
        seal.fitsItsDigest() && payload.equals(row.payload()) && row.endsWrite(),
        row,
        "was changed");
    require(seal.previous().equals(previous), row, "does not follow from the seal before it");
    require(
        held.isPresent() && held.get().stream().equals(row.stream()),
        row,
        "is parted from the event that it was written with");
    JournalRow closing = held.orElseThrow();
    Digest hash = new TextHash().add(closing).finish();
    require(hash.equals(seal.event()), closing, "was changed after it was sealed");
    ExecutionDigest found = builder.finish();
    ExecutionDigest sealed =
        seal.tally()
            .map(id -> HistoryFaultException.blaming(row, () -> contents.executionDigest(id)))
            .orElseGet(() -> new ExecutionDigestBuilder().finish());
    if (!found.equals(sealed)) {
      throw locate(sealed, found, row);
    }
  }

  private static HistoryFaultException locate(
      ExecutionDigest sealed, ExecutionDigest found, JournalRow seal) {
    String since = " the seal at position " + seal.position();
    Map<String, StreamRange> present = new LinkedHashMap<>();
    found.streams().forEach(range -> present.put(range.stream(), range));
    Optional<HistoryFaultException> moved = Optional.empty();
    for (StreamRange was : sealed.streams()) {
      String stream = was.stream();
      StreamRange now = present.remove(stream);
      if (now == null || now.last() < was.last()) {
        long first = now == null ? was.first() : now.last() + 1;
        return HistoryFaultException.in(
            stream, first, was.last(), "missing, though named by" + since);
      }
      if (now.last() > was.last()) {
        return HistoryFaultException.in(
            stream, was.last() + 1, now.last(), "inserted, and unknown to" + since);
      }
      if (now.content() != was.content()) {
        return HistoryFaultException.in(stream, was.first(), was.last(), "changed since" + since);
      }
      if (moved.isEmpty() && now.places() != was.places()) {
        moved =
            Optional.of(
                HistoryFaultException.in(
                    stream, was.first(), was.last(), "reordered since" + since));
      }
    }
    if (!present.isEmpty()) {
      StreamRange added = present.values().iterator().next();
      return HistoryFaultException.in(
          added.stream(), added.first(), added.last(), "inserted, and unknown to" + since);
    }
    return moved.orElseGet(
        () -> HistoryFaultException.at(seal, "does not fit the events that it seals"));
  }
}
