package dev.orrery.engine.list;

import dev.orrery.api.DeploymentHealth;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.DeploymentSummary;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.Refusal;
import dev.orrery.api.list.ListFields;
import dev.orrery.api.list.ListedDeployment;
import dev.orrery.api.list.ListedExecution;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.deployment.InstanceCounts;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.read.replay.StateLoader;
import dev.orrery.engine.store.journal.StoredJson;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.storage.Catalog;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.Projections;
import dev.orrery.spi.storage.Projections.Changes;
import dev.orrery.spi.storage.Projections.Removal;
import dev.orrery.spi.storage.Projections.Row;
import dev.orrery.spi.storage.Register;
import dev.orrery.spi.storage.SealedAct;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Lists deployments, their labels and their executions. An event only says which of them changed,
 * and their rows are then made from the catalog. Only the counts of instances come from the events.
 */
record DeploymentProjection(
    Projections store, Catalog catalog, StateLoader stateLoader, Register<ExecutionInfo> dryRuns)
    implements Projection {
  static final ProjectedTable<ListedDeployment> DEPLOYMENTS =
      ProjectedTable.ofJson(
          "listed_deployments",
          ListedDeployment.class,
          ListFields.DEPLOYMENTS
              .with("deployment_key", each -> StreamNames.ofDeployment(each.info().id()))
              .with(
                  CountColumns.UNAVAILABLE,
                  each -> ProjectedTable.ordinal(each.health().unavailable()))
              .with(CountColumns.DRIFTED, each -> ProjectedTable.ordinal(each.health().drifted())),
          List.of("id"),
          List.of(
              "blueprint_id", CountColumns.UNAVAILABLE, CountColumns.DRIFTED, "deployment_status"),
          List.of(
              List.of(),
              List.of("state"),
              List.of("blueprint_id"),
              List.of("deployment_status"),
              List.of(CountColumns.UNAVAILABLE),
              List.of(CountColumns.DRIFTED)));

  static final ProjectedTable<ListedExecution> EXECUTIONS =
      ProjectedTable.ofJson(
          "listed_executions",
          ListedExecution.class,
          ListFields.EXECUTIONS,
          List.of("created_at", "id"),
          List.of("deployment_id", "status"),
          List.of(
              List.of(),
              List.of("kind"),
              List.of("is_system_workflow"),
              List.of("kind", "status"),
              List.of("is_system_workflow", "status"),
              List.of("is_system_workflow", "workflow_id")));

  private static final int LONGEST_DETAILS = 4096;

  @Override
  public String name() {
    return "deployments-1";
  }

  @Override
  public List<Projections.Table> tables() {
    return List.of(DEPLOYMENTS.table(), Projections.LABELS, EXECUTIONS.table());
  }

  @Override
  public Batch begin(List<JournalRow> rows, List<Projections.NumberedLine> lines) {
    Set<String> keys =
        rows.stream()
            .filter(DeploymentProjection::isOwn)
            .map(JournalRow::stream)
            .collect(Collectors.toSet());
    return new Touched(DEPLOYMENTS.find(store, "deployment_key", keys));
  }

  private static boolean isOwn(JournalRow row) {
    return !SealedAct.isActStream(row.stream());
  }

  /** The deployment whose purge this row tells of. */
  static Optional<String> purgedBy(JournalRow row) {
    return SealedAct.isActStream(row.stream()) && row.type().equals("deployment-purged")
        ? Optional.of(SealedAct.read(row).act().id())
        : Optional.empty();
  }

  static Row rowOf(ExecutionInfo all, ListedExecution.Kind kind) {
    boolean large =
        StoredJson.write(List.of(all.parameters(), all.failures())).length > LONGEST_DETAILS;
    ExecutionInfo kept =
        large
            ? new ExecutionInfo(
                all.id(),
                all.deploymentId(),
                all.blueprintId(),
                all.workflowId(),
                Value.Dict.EMPTY,
                all.status(),
                all.error(),
                List.of(),
                all.createdBy(),
                all.causedBy(),
                all.createdAt(),
                all.startedAt(),
                all.endedAt())
            : all;
    return EXECUTIONS.rowOf(new ListedExecution(kept, kind, large));
  }

  private static DeploymentHealth after(DeploymentEvent event, DeploymentHealth was) {
    InstanceCounts counts =
        event instanceof DeploymentEvent.ExecutionEnded ended
            ? ended.conclusion().census()
            : new InstanceCounts(was.instances(), was.live(), was.started());
    return new DeploymentHealth(
        counts.instances(),
        counts.live(),
        counts.started(),
        event instanceof DeploymentEvent.HealthChanged changed
            ? changed.after()
            : was.unavailable(),
        event instanceof DeploymentEvent.DriftChanged changed ? changed.after() : was.drifted());
  }

  private DeploymentHealth healthOf(Change change) {
    try {
      return change.recount ? stateLoader.deploymentOf(change.id).counts().health() : change.health;
    } catch (Refusal e) {
      // One deployment's damage must not stop the list of all.
      if (e.reason() != Refusal.Reason.DAMAGED) {
        throw e;
      }
      return change.health;
    }
  }

  /** What a batch has learnt of one deployment. */
  private static final class Change {
    final String id;
    final Set<String> executionIds = new HashSet<>();
    Optional<String> startedId = Optional.empty();
    DeploymentHealth health = DeploymentHealth.NONE;

    /** Whether something has happened to the counts that its event does not spell out. */
    boolean recount;

    boolean isNew;

    Change(String id) {
      this.id = id;
    }
  }

  private final class Touched implements Batch {
    private final Map<String, Change> byKey = new HashMap<>();
    private final Set<String> cleared = new HashSet<>();

    Touched(List<ListedDeployment> known) {
      for (ListedDeployment entry : known) {
        Change change = new Change(entry.info().id());
        change.startedId = entry.latestExecutionId();
        change.health = entry.health();
        byKey.put(StreamNames.ofDeployment(change.id), change);
      }
    }

    @Override
    public void add(JournalRow row) {
      purgedBy(row).ifPresent(this::clear);
      if (isOwn(row) && JournalEntry.read(row).event() instanceof DeploymentEvent event) {
        if (event instanceof DeploymentEvent.DeploymentCreated created) {
          begin(created.deploymentId());
        } else if (event instanceof DeploymentEvent.HistoryArchived archived) {
          // The rows that would have named its executions may be gone.
          beginFromCatalog(archived.deploymentId());
        }
        Change change = byKey.get(row.stream());
        if (change != null) {
          note(event, change);
        }
      }
    }

    /** The catalog knows all that the event would have told. */
    @Override
    public void addUnreadable(JournalRow row, Refusal damage) {
      Optional.ofNullable(byKey.get(row.stream()))
          .map(change -> change.id)
          .or(
              () ->
                  catalog.deployments().stream()
                      .map(DeploymentInfo::id)
                      .filter(id -> StreamNames.ofDeployment(id).equals(row.stream()))
                      .findFirst())
          .ifPresent(this::beginFromCatalog);
    }

    private void beginFromCatalog(String id) {
      Change change = begin(id);
      change.recount = true;
      for (ExecutionInfo each : catalog.executionsOf(id)) {
        change.executionIds.add(each.id());
        if (each.startedAt().isPresent()) {
          change.startedId = Optional.of(each.id());
        }
      }
    }

    private Change begin(String id) {
      clear(id);
      Change change = new Change(id);
      change.isNew = true;
      byKey.put(StreamNames.ofDeployment(id), change);
      return change;
    }

    private void note(DeploymentEvent event, Change change) {
      change.health = after(event, change.health);
      change.recount |= event instanceof DeploymentEvent.DeploymentRevised;
      if (event instanceof DeploymentEvent.DeploymentDeleted) {
        clear(change.id);
      } else if (event instanceof DeploymentEvent.OfQueue waiting) {
        change.executionIds.add(waiting.order().executionId());
      } else if (event.begins().isPresent()) {
        String id = event.begins().get().executionId();
        change.startedId = Optional.of(id);
        change.executionIds.add(id);
      } else if (event instanceof DeploymentEvent.OfExecution) {
        change.startedId.ifPresent(change.executionIds::add);
      }
    }

    private void clear(String id) {
      cleared.add(id);
      byKey.remove(StreamNames.ofDeployment(id));
    }

    @Override
    public Changes changes() {
      List<Row> rows = new ArrayList<>();
      Set<String> ids = new HashSet<>(cleared);
      Set<String> executionIds = new HashSet<>();
      Set<String> created = new HashSet<>();
      for (Change change : byKey.values()) {
        // One that is gone from the catalog keeps its rows until its deletion is reached.
        Optional<DeploymentSummary> summary = catalog.summary(change.id);
        if (summary.isPresent()) {
          ids.add(change.id);
          executionIds.addAll(change.executionIds);
          addRows(summary.get(), change, rows);
          if (change.isNew) {
            created.add(change.id);
          }
        }
      }
      if (!created.isEmpty()) {
        dryRuns.all().stream()
            .filter(each -> created.contains(each.deploymentId()))
            .forEach(each -> rows.add(rowOf(each, ListedExecution.Kind.DRY_RUN)));
      }
      List<Removal> removals = new ArrayList<>(DEPLOYMENTS.removals("id", ids));
      removals.addAll(ProjectedTable.removals(Projections.LABELS, "deployment_id", ids));
      removals.addAll(EXECUTIONS.removals("deployment_id", cleared));
      removals.addAll(EXECUTIONS.removals("id", executionIds));
      return new Changes(removals, rows);
    }

    private void addRows(DeploymentSummary summary, Change change, List<Row> rows) {
      DeploymentInfo info = summary.info();
      rows.add(
          DEPLOYMENTS.rowOf(new ListedDeployment(summary, change.startedId, healthOf(change))));
      info.labels()
          .forEach(
              each ->
                  rows.add(
                      new Row(Projections.LABELS, List.of(info.id(), each.key(), each.value()))));
      for (String id : change.executionIds) {
        catalog.execution(id).ifPresent(each -> rows.add(rowOf(each, ListedExecution.Kind.REAL)));
      }
      if (change.isNew) {
        rows.add(
            EXECUTIONS.rowOf(
                ListedExecution.notional(
                    "create_deployment_environment",
                    info.id(),
                    info.blueprintId(),
                    Optional.empty(),
                    info.createdBy(),
                    info.createdAt())));
      }
    }
  }
}
