package dev.orrery.engine.list;

import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.storage.Catalog;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.Projections;
import dev.orrery.spi.storage.SealedAct;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Lists nodes, node instances, and executions' events and log lines. */
record ActivityProjection(
    Projections store, Catalog catalog, History history, ContentStore contents)
    implements Projection {
  @Override
  public String name() {
    return "activity-1";
  }

  @Override
  public List<Projections.Table> tables() {
    return List.of(
        ActivityTables.PROGRESS.table(),
        ActivityTables.NODES.table(),
        ActivityTables.INSTANCES.table(),
        ActivityTables.EVENTS.table(),
        ActivityTables.DAMAGE.table());
  }

  @Override
  public boolean readsActivity() {
    return true;
  }

  @Override
  public Batch begin(List<JournalRow> rows, List<Projections.NumberedLine> lines) {
    Set<String> streams = new HashSet<>();
    rows.stream()
        .map(JournalRow::stream)
        .filter(each -> !SealedAct.isActStream(each))
        .forEach(streams::add);
    for (Projections.NumberedLine each : lines) {
      String id = each.line().deploymentId();
      streams.add(
          each.line()
              .operation()
              .map(it -> StreamNames.ofInstance(id, it.runnerId()))
              .orElseGet(() -> StreamNames.ofDeployment(id)));
    }
    return new ActivityBatch(this, streams);
  }
}
