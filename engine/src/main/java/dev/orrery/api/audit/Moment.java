package dev.orrery.api.audit;

import java.time.Instant;

/** A point in a history. Events that were written together are never parted. */
public sealed interface Moment {
  static Moment at(long position) {
    return new Position(position);
  }

  static Moment at(Instant time) {
    return new Time(time);
  }

  static Moment first() {
    return new First();
  }

  static Moment latest() {
    return new Latest();
  }

  /** After the write that holds this position, or after the last one before it. */
  record Position(long position) implements Moment {}

  /** Before the first write that is later than this millisecond. */
  record Time(Instant time) implements Moment {}

  /** When the deployment was first created. */
  record First() implements Moment {}

  /** After all that is journaled. */
  record Latest() implements Moment {}
}
