package dev.orrery.persistence.journal;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigValueFactory;
import dev.orrery.spi.storage.JournalPlugin;
import java.util.IdentityHashMap;
import org.apache.pekko.actor.typed.ActorSystem;

/** Offers one table of events to actor systems, as a plugin of Pekko Persistence JDBC. */
public final class JournalPlugins {
  private final EventTable table;
  private final IdentityHashMap<EventTables, JournalPlugin> offered = new IdentityHashMap<>();

  public JournalPlugins(EventTable table) {
    this.table = table;
  }

  public synchronized JournalPlugin offerTo(ActorSystem<?> system) {
    return offered.computeIfAbsent(
        EventTables.EXTENSION.get(system),
        tables -> plugin(tables.add(table), system.settings().config()));
  }

  public synchronized void withdraw() {
    offered.forEach((tables, plugin) -> tables.remove(plugin.id()));
    offered.clear();
  }

  private static JournalPlugin plugin(String id, Config system) {
    Config settings =
        system
            .getConfig("orrery.journal")
            .withValue(GroupCommitDao.PLUGIN_ID_SETTING, ConfigValueFactory.fromAnyRef(id))
            .withFallback(system.getConfig("jdbc-journal").withOnlyPath("tables"));
    return new JournalPlugin(id, settings.atKey(id), /* logsFailures= */ true);
  }
}
