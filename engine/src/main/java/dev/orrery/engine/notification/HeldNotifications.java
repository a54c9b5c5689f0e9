package dev.orrery.engine.notification;

import dev.orrery.spi.storage.Documents;
import dev.orrery.spi.storage.Register;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** Notifications that were still to be sent when a purge or an archive took their events. */
final class HeldNotifications {
  private static final int BATCH = 200;

  /** Says what a batch covers, so that a reader loads only those that it needs. */
  record Range(long first, long last) {
    String id() {
      return first + "-" + last;
    }
  }

  record Batch(Range range, List<Notification> notifications) {}

  private final Register<Range> ranges;
  private final Register<Batch> batches;

  HeldNotifications(Documents documents) {
    ranges = new Register<>(documents, "held-range", Range.class, Range::id);
    batches =
        new Register<>(documents, "held-notifications", Batch.class, each -> each.range().id());
  }

  /** Takes one deployment's, in order of position. */
  void add(List<Notification> all) {
    for (int from = 0; from < all.size(); from += BATCH) {
      List<Notification> part = all.subList(from, Math.min(all.size(), from + BATCH));
      Range range = new Range(part.get(0).position(), part.get(part.size() - 1).position());
      // The range comes first and goes last, so that a crash leaves no batch that nothing names.
      ranges.add(range);
      batches.add(new Batch(range, part));
    }
  }

  Stream<Notification> between(long after, long upTo) {
    return ranges.all().stream()
        .filter(range -> range.last() > after && range.first() <= upTo)
        .flatMap(range -> batches.get(range.id()).stream())
        .flatMap(batch -> batch.notifications().stream())
        .filter(each -> each.position() > after && each.position() <= upTo);
  }

  /** Drops what everybody has passed. */
  void release(LongSupplier earliestReader) {
    List<Range> all = ranges.all();
    long passed = all.isEmpty() ? 0 : earliestReader.getAsLong();
    for (Range range : all) {
      if (range.last() <= passed) {
        batches.remove(range.id());
        ranges.remove(range.id());
      }
    }
  }
}
