package dev.orrery.engine.list;

import dev.orrery.api.Refusal;
import dev.orrery.api.list.ListFields;
import dev.orrery.api.list.ListQuery;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.Projections;
import dev.orrery.spi.storage.Projections.Changes;
import dev.orrery.spi.storage.Projections.Removal;
import dev.orrery.spi.storage.Projections.Row;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The deployments of which a projection could not read an event. A list that would lack something
 * for that reason is refused.
 */
final class DamageTable {
  private static final String KEY = "deployment_key";

  record Damage(String key, String message) {}

  private final ProjectedTable<Damage> rows;

  DamageTable(String name) {
    rows =
        ProjectedTable.ofJson(
            name,
            Damage.class,
            new ListFields<Damage>().with(KEY, Damage::key),
            List.of(KEY),
            List.of(),
            List.of());
  }

  Projections.Table table() {
    return rows.table();
  }

  /** Refuses if one of the damaged deployments, given by its key, matters to the caller. */
  void refuseIfAny(Projections store, Predicate<String> matters) {
    for (Damage each : rows.select(store, ListQuery.where())) {
      if (matters.test(each.key())) {
        throw new Refusal(
            Refusal.Reason.DAMAGED, "this list would be incomplete, because " + each.message());
      }
    }
  }

  Batch begin(Projections store) {
    return new Batch(store);
  }

  /**
   * One batch's changes. A deployment's first damage is kept, since the rest may follow from it.
   */
  final class Batch {
    private final Projections store;
    private final Map<String, Damage> found = new HashMap<>();
    private final Set<String> gone = new HashSet<>();

    private Batch(Projections store) {
      this.store = store;
    }

    void add(JournalRow row, Refusal damage) {
      String key = StreamNames.keyOf(row.stream());
      if (gone.contains(key) || rows.find(store, KEY, List.of(key)).isEmpty()) {
        found.putIfAbsent(key, new Damage(key, String.valueOf(damage.getMessage())));
      }
    }

    void remove(String key) {
      found.remove(key);
      gone.add(key);
    }

    /** These changes, and its own. */
    Changes after(List<Removal> removals, List<Row> additions) {
      return new Changes(
          Stream.concat(removals.stream(), rows.removals(KEY, gone).stream()).toList(),
          Stream.concat(additions.stream(), found.values().stream().map(rows::rowOf)).toList());
    }
  }
}
