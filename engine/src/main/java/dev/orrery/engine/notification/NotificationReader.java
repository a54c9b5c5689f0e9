package dev.orrery.engine.notification;

import dev.orrery.spi.storage.Journal;
import dev.orrery.spi.storage.JournalRow;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads the journal as notifications, for one receiver. Every call may block. */
record NotificationReader(Journal journal, DeploymentStates states, HeldNotifications held) {
  /** The notifications up to a position, which may be none. */
  record Page(List<Notification> notifications, long end) {}

  Page next(long after, long upTo) {
    List<JournalRow> rows = journal.rowsOfDeployments(after, upTo);
    long end = rows.isEmpty() ? upTo : rows.get(rows.size() - 1).position();
    SortedMap<Long, Notification> found = new TreeMap<>();
    for (JournalRow row : rows) {
      states.at(row).flatMap(Notification::of).ifPresent(each -> found.put(each.position(), each));
    }
    // Asked second, since they are held before their rows go.
    held.between(after, end).forEach(each -> found.put(each.position(), each));
    return new Page(List.copyOf(found.values()), end);
  }
}
