package dev.orrery.persistence.journal;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.pekko.actor.AbstractExtensionId;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.actor.Extension;

/** An actor system's open journals, by plugin id. Pekko makes the DAO, which finds its own here. */
final class EventTables implements Extension {
  static final AbstractExtensionId<EventTables> EXTENSION =
      new AbstractExtensionId<>() {
        @Override
        public EventTables createExtension(ExtendedActorSystem system) {
          return new EventTables();
        }
      };

  private final Map<String, EventTable> tables = new HashMap<>();
  private int added;

  /** Returns a new plugin id. Pekko never forgets a plugin, so no id is used twice. */
  synchronized String add(EventTable table) {
    added++;
    String id = "orrery-journal-" + added;
    tables.put(id, table);
    return id;
  }

  synchronized Optional<EventTable> find(String id) {
    return Optional.ofNullable(tables.get(id));
  }

  synchronized void remove(String id) {
    tables.remove(id);
  }
}
