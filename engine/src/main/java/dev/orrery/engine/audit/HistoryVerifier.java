package dev.orrery.engine.audit;

import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Archive;
import dev.orrery.api.audit.Fault;
import dev.orrery.api.audit.Verification;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.deployment.ReferencedContent;
import dev.orrery.engine.deployment.StreamHead;
import dev.orrery.engine.read.replay.HistoryStart;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.spi.storage.JournalRow;
import java.util.Map;
import java.util.Optional;

/** Checks a whole history in one pass. */
final class HistoryVerifier {
  private final HistorySource source;
  private final HistoryStart start;
  private final ContentStore contents;
  private final HistoryRowReader rows;
  private final SealCheck seals;
  private final HistoryValidator validator;
  private final CheckedContent checked;
  private Optional<Digest> awaited;
  private Optional<JournalRow> last = Optional.empty();
  private Optional<Fault> illegal = Optional.empty();
  private long events;
  private long sealedEvents;
  private long sealCount;
  private Optional<Digest> latestSeal = Optional.empty();

  private HistoryVerifier(
      HistorySource source, CheckedContent checked, HistoryStart start, Optional<Digest> expected) {
    this.start = start;
    Optional<Digest> lastArchived = start.archive().map(Archive::seal);
    this.source = source;
    this.checked = checked;
    this.contents = checked.contents();
    this.rows = new HistoryRowReader(source, start);
    this.seals = new SealCheck(contents, lastArchived);
    this.validator = new HistoryValidator(source.deploymentId(), contents, start.replay());
    this.awaited = expected.equals(lastArchived) ? Optional.empty() : expected;
  }

  static Verification verify(HistorySource source, Optional<Digest> expected) {
    return verify(source, new CheckedContent(source), expected);
  }

  static Verification verify(
      HistorySource source, CheckedContent checked, Optional<Digest> expected) {
    HistoryVerifier verifier = new HistoryVerifier(source, checked, HistoryStart.NONE, expected);
    try {
      verifier = new HistoryVerifier(source, checked, source.start(), expected);
      verifier.checkStart();
      source.rows(verifier::add);
      verifier.finish();
      source.checkJoins();
      return verifier.result(Optional.empty());
    } catch (HistoryFaultException fault) {
      return verifier.result(Optional.of(fault.fault()));
    }
  }

  private void checkStart() {
    Optional<Archive> archive = start.archive();
    if (archive.isEmpty()) {
      return;
    }
    if (!start
        .baseline()
        .deployment()
        .head()
        .equals(new StreamHead(archive.get().sequence(), Optional.of(archive.get().seal())))) {
      throw HistoryFaultException.of("it does not begin at its archive's last seal" + start.hint());
    }
    try {
      start.baseline().references().forEach(this::checkContent);
    } catch (Refusal e) {
      throw e.reason() == Refusal.Reason.DAMAGED
          ? HistoryFaultException.of(String.valueOf(e.getMessage()))
          : e;
    }
  }

  /** An export says after which archive it begins, and the sealed event must agree. */
  private void checkRecord(JournalEntry entry) {
    if (entry.event() instanceof DeploymentEvent.HistoryArchived archived
        && archived.archive().sequence() == start.version()) {
      HistoryValidator.require(
          start.archive().equals(Optional.of(archived.archive())),
          entry.row(),
          "names another archive than the one that this history follows");
    }
  }

  private void add(JournalRow row) {
    events++;
    last = Optional.of(row);
    JournalEntry entry = rows.read(row);
    // A changed event makes innocent later ones look illegal, so the next seal is heard first.
    Optional<Digest> seal = seals.add(entry);
    if (illegal.isEmpty()) {
      illegal = validate(entry);
    }
    if (seal.isPresent()) {
      stopIfIllegal();
      latestSeal = seal;
      sealCount++;
      sealedEvents = events;
      awaited = awaited.filter(digest -> !digest.equals(seal.get()));
    }
  }

  private Optional<Fault> validate(JournalEntry entry) {
    try {
      return HistoryFaultException.blaming(
          entry.row(),
          () -> {
            if (entry instanceof JournalEntry.OfDeployment own) {
              checkContent(own.event().references());
            } else {
              entry.content().forEach(checked::check);
            }
            checkRecord(entry);
            validator.add(entry);
            return Optional.empty();
          });
    } catch (HistoryFaultException fault) {
      return Optional.of(fault.fault());
    }
  }

  private void checkContent(ReferencedContent named) {
    named.content().forEach(checked::check);
    if (source.holdsFiles() && named.files().isPresent()) {
      contents.files(named.files().get()).files().values().forEach(checked::check);
    }
  }

  private void stopIfIllegal() {
    if (illegal.isPresent()) {
      throw new HistoryFaultException(illegal.get());
    }
  }

  private void finish() {
    stopIfIllegal();
    JournalRow end = last.orElseThrow(() -> HistoryFaultException.of("the history has no events"));
    if (!end.endsWrite()) {
      long next = end.sequence() + 1;
      throw HistoryFaultException.in(
          end.stream(), next, next, "missing, though it was written with the one before");
    }
    for (Map.Entry<String, Long> stream : rows.sequences().entrySet()) {
      Optional<JournalRow> hidden = source.hiddenAfter(stream.getKey(), stream.getValue());
      if (hidden.isPresent()) {
        throw HistoryFaultException.at(hidden.get(), "is filed under another deployment");
      }
    }
    if (awaited.isPresent()) {
      throw HistoryFaultException.of(
          "no seal has the expected digest %s: the history was rewritten or cut short, or the digest is another's%s"
              .formatted(
                  awaited.get(),
                  start.archive().map(last -> " or an archived seal's" + start.hint()).orElse("")));
    }
  }

  private Verification result(Optional<Fault> fault) {
    return new Verification(events, sealCount, latestSeal, events - sealedEvents, fault);
  }
}
