package dev.orrery.engine.list;

import dev.orrery.api.Refusal;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.Projections;
import java.util.List;

/**
 * Turns the journal into rows of tables. It keeps all that it must remember in those tables, so any
 * node can make the next batch, and none needs to replay.
 */
public interface Projection {
  /** Names its cursor. A new name has its tables made anew, so change it with their content. */
  String name();

  List<Projections.Table> tables();

  /** Whether it needs the log lines, and the events of instances. */
  default boolean readsActivity() {
    return false;
  }

  /** Begins a batch that will be given these, or the first of them. It may read ahead for them. */
  Batch begin(List<JournalRow> rows, List<Projections.NumberedLine> lines);

  /** Gathers what follows from some rows, which it gets in order. */
  interface Batch {
    void add(JournalRow row);

    /** Takes a row that is damaged, or that {@link #add(JournalRow)} failed on. */
    void addUnreadable(JournalRow row, Refusal damage);

    default void add(Projections.NumberedLine line) {}

    /** Whether it holds so much that it should be stored now. */
    default boolean isFull() {
      return false;
    }

    Projections.Changes changes();
  }
}
