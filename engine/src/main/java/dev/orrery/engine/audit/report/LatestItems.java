package dev.orrery.engine.audit.report;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The latest of any number of things. */
final class LatestItems<T> {
  private final int limit;
  private final Deque<T> kept = new ArrayDeque<>();
  private long dropped;

  LatestItems(int limit) {
    this.limit = limit;
  }

  void add(T item) {
    kept.addFirst(item);
    if (kept.size() > limit) {
      kept.removeLast();
      dropped++;
    }
  }

  List<T> newestFirst() {
    return new ArrayList<>(kept);
  }

  long dropped() {
    return dropped;
  }
}
