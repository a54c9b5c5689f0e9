package dev.orrery.engine.list;

import dev.orrery.api.Refusal;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.Projections;
import dev.orrery.spi.storage.Projections.Changes;
import dev.orrery.spi.storage.Projections.CheckedRow;
import dev.orrery.spi.storage.Projections.Cursor;
import dev.orrery.spi.storage.Projections.NumberedLine;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;

/**
 * Brings one projection up to date, in batches that are stored with its cursor. If two nodes make
 * the same batch, only one is stored. Its methods block.
 */
public final class Projector {
  private final Projections store;
  private final Projection projection;

  public Projector(Projections store, Projection projection) {
    this.store = store;
    this.projection = projection;
  }

  /** Returns when the tables show all that was acknowledged before the call. */
  public void catchUp() {
    Cursor head = store.head();
    Cursor goal = projection.readsActivity() ? head : new Cursor(head.position(), 0);
    for (Cursor at = cursor(); !at.covers(goal); at = cursor()) {
      advance(at, goal);
    }
  }

  /** Whether anyone has ever asked for it, or it has been kept up to date. */
  public boolean hasBegun() {
    return !cursor().equals(Cursor.NONE);
  }

  long position() {
    return cursor().position();
  }

  /** Has the next {@link #catchUp} empty the tables and begin again. */
  public void reset() {
    Cursor at = cursor();
    while (!store.apply(projection.name(), at, Cursor.NONE, Changes.NONE)) {
      at = cursor();
    }
  }

  /**
   * Makes changes that follow from no event. They are worked out again if a batch comes between.
   */
  void change(Supplier<Changes> changes) {
    Cursor at;
    do {
      at = cursor();
    } while (!store.apply(projection.name(), at, at, changes.get()));
  }

  private Cursor cursor() {
    return store.cursor(projection.name());
  }

  private synchronized void advance(Cursor at, Cursor goal) {
    if (!cursor().equals(at)) {
      return;
    }
    if (at.equals(Cursor.NONE)) {
      store.emptySome(projection.name(), projection.tables());
      return;
    }
    List<CheckedRow> rows = events(at, goal);
    try {
      project(at, goal, rows);
    } catch (RuntimeException e) {
      // Another node's batch, or a purge, may have changed what this one was reading.
      if (cursor().equals(at) && rows.equals(events(at, goal))) {
        throw e;
      }
    }
  }

  private List<CheckedRow> events(Cursor at, Cursor goal) {
    return store.events(at.position(), goal.position(), projection.readsActivity());
  }

  /** Merges the events and the lines, until either may go on in a page that has not been read. */
  private void project(Cursor at, Cursor goal, List<CheckedRow> events) {
    List<NumberedLine> logged =
        at.line() < goal.line() ? store.lines(at.line(), goal.line()) : List.of();
    Projection.Batch batch =
        projection.begin(events.stream().map(CheckedRow::row).toList(), logged);
    boolean damaged = false;
    Deque<CheckedRow> rows = new ArrayDeque<>(events);
    Deque<NumberedLine> lines = new ArrayDeque<>(logged);
    long position = rows.isEmpty() ? Math.max(at.position(), goal.position()) : at.position();
    long line = lines.isEmpty() ? Math.max(at.line(), goal.line()) : at.line();
    while (!batch.isFull()
        && (!rows.isEmpty() || position >= goal.position())
        && (!lines.isEmpty() || line >= goal.line())
        && !(rows.isEmpty() && lines.isEmpty())) {
      if (lines.isEmpty()
          || (!rows.isEmpty() && rows.getFirst().row().position() <= lines.getFirst().after())) {
        position = rows.getFirst().row().position();
        damaged |= !add(rows.removeFirst(), batch);
      } else {
        line = lines.getFirst().number();
        batch.add(lines.removeFirst());
      }
    }
    // Content also seems lost if an archive has just removed it, together with its events.
    if (!damaged || events.equals(events(at, goal))) {
      store.apply(projection.name(), at, new Cursor(position, line), batch.changes());
    }
  }

  /** One deployment's damage must not stop the lists of all. It gives false for such a row. */
  private static boolean add(CheckedRow checked, Projection.Batch batch) {
    JournalRow row = checked.row();
    Refusal damage;
    try {
      if (checked.intact()) {
        batch.add(row);
        return true;
      }
      damage = JournalEntry.damaged(row, "does not fit its checksum", null);
    } catch (Refusal e) {
      if (e.reason() != Refusal.Reason.DAMAGED) {
        throw e;
      }
      damage = e;
    } catch (RuntimeException e) {
      damage = JournalEntry.damaged(row, "cannot be listed: " + e, e);
    }
    batch.addUnreadable(row, damage);
    return false;
  }
}
