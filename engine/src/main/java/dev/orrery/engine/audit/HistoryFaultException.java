package dev.orrery.engine.audit;

import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Fault;
import dev.orrery.spi.storage.JournalRow;
import java.util.Optional;
import java.util.function.Supplier;

/** A refusal to go on, because of a fault in the history. */
final class HistoryFaultException extends Refusal {
  private final transient Fault fault;

  HistoryFaultException(Fault fault) {
    super(Reason.DAMAGED, fault.toString());
    this.fault = fault;
  }

  /** A fault of no one stream. */
  static HistoryFaultException of(String problem) {
    return new HistoryFaultException(new Fault(Optional.empty(), problem));
  }

  static HistoryFaultException in(String stream, long first, long last, String problem) {
    return new HistoryFaultException(
        new Fault(Optional.of(new Fault.Range(stream, first, last)), problem));
  }

  static HistoryFaultException at(JournalRow row, String problem) {
    return in(
        row.stream(),
        row.sequence(),
        row.sequence(),
        "'%s' at position %d %s".formatted(row.type(), row.position(), problem));
  }

  /** Does work on what a row holds or names. Forged data can break it in any way. */
  static <T> T blaming(JournalRow row, Supplier<T> work) {
    try {
      return work.get();
    } catch (HistoryFaultException e) {
      throw e;
    } catch (Refusal e) {
      throw e.reason() == Reason.DAMAGED ? at(row, "is at fault: " + e.getMessage()) : e;
    } catch (RuntimeException | StackOverflowError e) {
      HistoryFaultException fault =
          at(row, "does not fit the history before it, or the content that it names");
      fault.addSuppressed(e);
      throw fault;
    }
  }

  Fault fault() {
    return fault;
  }
}
