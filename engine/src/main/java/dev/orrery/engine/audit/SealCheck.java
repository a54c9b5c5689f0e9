package dev.orrery.engine.audit;

import dev.orrery.api.Digest;
import dev.orrery.engine.archive.Archive;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.replay.Entry;
import dev.orrery.engine.seal.Hash;
import dev.orrery.engine.seal.Tallier;
import dev.orrery.engine.seal.Tally;
import dev.orrery.spi.storage.JournalRow;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes each seal again from the rows before it, and says where the two differ. */
final class SealCheck {
  private final Archive archive;
  private final Tallier tallier = new Tallier();
  private Optional<Digest> previous = Optional.empty();

  /** The latest row. It joins the tally unless a seal follows, which covers it by itself. */
  private Optional<JournalRow> held = Optional.empty();

  SealCheck(Archive archive) {
    this.archive = archive;
  }

  /** Takes the next entry, and gives its digest if it is a seal, which then holds. */
  Optional<Digest> add(Entry entry) {
    if (entry instanceof Entry.OfDeployment own
        && own.event() instanceof DeploymentEvent.Sealed seal) {
      check(seal, own.row());
      held = Optional.empty();
      previous = Optional.of(seal.digest());
      return previous;
    }
    held.ifPresent(tallier::add);
    held = Optional.of(entry.row());
    return Optional.empty();
  }

  private void check(DeploymentEvent.Sealed seal, JournalRow row) {
    String payload = DeploymentEvent.CODEC.encode(seal, List.of()).payload();
    if (!seal.fitsItsDigest() || !payload.equals(row.payload()) || !row.endsWrite()) {
      throw Breach.at(row, "was changed");
    }
    if (!seal.previous().equals(previous)) {
      throw Breach.at(row, "does not follow from the seal before it");
    }
    JournalRow closing =
        held.filter(before -> before.stream().equals(row.stream()))
            .orElseThrow(() -> Breach.at(row, "is parted from the event that it was written with"));
    if (!new Hash().add(closing).finish().equals(seal.event())) {
      throw Breach.at(closing, "was changed after it was sealed");
    }
    Tally found = tallier.finish();
    Tally sealed =
        seal.tally()
            .map(digest -> Breach.blaming(row, () -> archive.tally(digest)))
            .orElseGet(() -> new Tallier().finish());
    if (!found.equals(sealed)) {
      throw locate(sealed, found, row);
    }
  }

  private static Breach locate(Tally sealed, Tally found, JournalRow seal) {
    String since = " the seal at position " + seal.position();
    Map<String, Tally.Stretch> present = new LinkedHashMap<>();
    found.streams().forEach(stretch -> present.put(stretch.stream(), stretch));
    Optional<Breach> moved = Optional.empty();
    for (Tally.Stretch was : sealed.streams()) {
      String stream = was.stream();
      Tally.Stretch now = present.remove(stream);
      if (now == null || now.last() < was.last()) {
        long first = now == null ? was.first() : now.last() + 1;
        return Breach.in(stream, first, was.last(), "missing, though named by" + since);
      }
      if (now.last() > was.last()) {
        return Breach.in(stream, was.last() + 1, now.last(), "inserted, and unknown to" + since);
      }
      if (now.content() != was.content()) {
        return Breach.in(stream, was.first(), was.last(), "changed since" + since);
      }
      if (moved.isEmpty() && now.places() != was.places()) {
        moved = Optional.of(Breach.in(stream, was.first(), was.last(), "reordered since" + since));
      }
    }
    if (!present.isEmpty()) {
      Tally.Stretch added = present.values().iterator().next();
      return Breach.in(
          added.stream(), added.first(), added.last(), "inserted, and unknown to" + since);
    }
    return moved.orElseGet(() -> Breach.at(seal, "does not fit the events that it seals"));
  }
}
