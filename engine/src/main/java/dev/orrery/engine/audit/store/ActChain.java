package dev.orrery.engine.audit.store;

import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Act;
import dev.orrery.api.audit.Fault;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.SealedAct;
import java.util.Optional;
import java.util.function.Consumer;

/** Checks one stream of acts, row by row. It goes on after a fault, from what the row says. */
final class ActChain {
  private final Consumer<Fault> faults;
  private long sequence;
  private Optional<Digest> previous = Optional.empty();
  private boolean previousIsKnown = true;

  ActChain(Consumer<Fault> faults) {
    this.faults = faults;
  }

  long sequence() {
    return sequence;
  }

  /** Gives the row's act, if it can be read. */
  Optional<Act> add(JournalRow row) {
    long expected = sequence + 1;
    sequence = row.sequence();
    if (sequence > expected) {
      var missing = new Fault.Range(row.stream(), expected, sequence - 1);
      faults.accept(
          new Fault(Optional.of(missing), "missing, or moved behind position " + row.position()));
    } else if (sequence < expected) {
      fault(row, "stands where act " + expected + " should");
    }
    SealedAct sealed;
    try {
      sealed = SealedAct.read(row);
    } catch (Refusal damaged) {
      fault(row, "cannot be read");
      previousIsKnown = false;
      return Optional.empty();
    }
    if (!sealed.fits(row, sealed.previous())) {
      fault(row, "was changed");
    } else if (previousIsKnown && sequence == expected && !sealed.previous().equals(previous)) {
      fault(row, "does not follow from the act before it");
    }
    previous = Optional.of(sealed.digest());
    previousIsKnown = true;
    return Optional.of(sealed.act());
  }

  private void fault(JournalRow row, String problem) {
    faults.accept(
        new Fault(
            Optional.of(new Fault.Range(row.stream(), row.sequence(), row.sequence())),
            "the act '%s' at position %d %s".formatted(row.type(), row.position(), problem)));
  }
}
