package dev.orrery.engine.audit;

import dev.orrery.api.Digest;
import dev.orrery.api.audit.Fault;
import dev.orrery.api.audit.Verification;
import dev.orrery.engine.archive.Archive;
import dev.orrery.engine.replay.Entry;
import dev.orrery.spi.storage.JournalRow;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** Checks a whole history in one pass. */
final class Verifier {
  private final Evidence evidence;
  private final Archive archive;
  private final RowReader rows;
  private final SealCheck seals;
  private final Legality legality;
  private final Set<Digest> checked = new HashSet<>();
  private Optional<Digest> awaited;
  private Optional<JournalRow> last = Optional.empty();
  private Optional<Fault> illegal = Optional.empty();
  private long events;
  private long sealedEvents;
  private long sealCount;
  private Optional<Digest> latestSeal = Optional.empty();

  private Verifier(Evidence evidence, Optional<Digest> expected) {
    this.evidence = evidence;
    this.archive = new Archive(evidence);
    this.rows = new RowReader(evidence.deploymentId());
    this.seals = new SealCheck(archive);
    this.legality = new Legality(evidence.deploymentId(), archive);
    this.awaited = expected;
  }

  static Verification verify(Evidence evidence, Optional<Digest> expected) {
    Verifier verifier = new Verifier(evidence, expected);
    try {
      evidence.rows(verifier::add);
      verifier.finish();
      return verifier.result(Optional.empty());
    } catch (Breach breach) {
      return verifier.result(Optional.of(breach.fault()));
    }
  }

  private void add(JournalRow row) {
    events++;
    last = Optional.of(row);
    Entry entry = rows.read(row);
    // A changed event makes innocent later ones look illegal, so the next seal is heard first.
    Optional<Digest> seal = seals.add(entry);
    if (illegal.isEmpty()) {
      illegal = judge(entry);
    }
    if (seal.isPresent()) {
      stopIfIllegal();
      latestSeal = seal;
      sealCount++;
      sealedEvents = events;
      awaited = awaited.filter(digest -> !digest.equals(seal.get()));
    }
  }

  private Optional<Fault> judge(Entry entry) {
    try {
      return Breach.blaming(
          entry.row(),
          () -> {
            if (entry instanceof Entry.OfDeployment own) {
              checkContent(Named.by(own.event()));
            }
            legality.add(entry);
            return Optional.empty();
          });
    } catch (Breach breach) {
      return Optional.of(breach.fault());
    }
  }

  private void checkContent(Named named) {
    named.content().forEach(this::checkContent);
    if (evidence.holdsFiles()) {
      named
          .files()
          .ifPresent(list -> archive.files(list).files().values().forEach(this::checkContent));
    }
  }

  private void checkContent(Digest digest) {
    if (checked.add(digest)) {
      archive.verify(digest);
    }
  }

  private void stopIfIllegal() {
    if (illegal.isPresent()) {
      throw new Breach(illegal.get());
    }
  }

  private void finish() {
    stopIfIllegal();
    JournalRow end =
        last.orElseThrow(
            () -> new Breach(new Fault(Optional.empty(), "the history has no events")));
    if (!end.endsWrite()) {
      long next = end.sequence() + 1;
      throw Breach.in(
          end.stream(), next, next, "missing, though it was written with the one before");
    }
    rows.sequences()
        .forEach(
            (stream, sequence) -> {
              Optional<JournalRow> hidden = evidence.hiddenAfter(stream, sequence);
              if (hidden.isPresent()) {
                throw Breach.at(hidden.get(), "is filed under another deployment");
              }
            });
    if (awaited.isPresent()) {
      throw new Breach(
          new Fault(
              Optional.empty(),
              "no seal has the expected digest %s: the history was rewritten or cut short, or the digest is another's"
                  .formatted(awaited.get())));
    }
  }

  private Verification result(Optional<Fault> fault) {
    return new Verification(events, sealCount, latestSeal, events - sealedEvents, fault);
  }
}
