package dev.orrery.engine.list;

import static dev.orrery.engine.list.ActivityTables.EVENTS;
import static dev.orrery.engine.list.ActivityTables.INSTANCES;
import static dev.orrery.engine.list.ActivityTables.NODES;
import static dev.orrery.engine.list.ActivityTables.PROGRESS;
import static dev.orrery.engine.store.journal.StreamNames.keyOf;

import dev.orrery.api.Activity;
import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Archive;
import dev.orrery.api.list.Condition;
import dev.orrery.api.list.ListQuery;
import dev.orrery.api.list.ListedEvent;
import dev.orrery.api.list.ListedNode;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.deployment.ExecutionSpec;
import dev.orrery.engine.deployment.Revision;
import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.list.ActivityTables.EventEntry;
import dev.orrery.engine.list.ActivityTables.InstanceEntry;
import dev.orrery.engine.list.ActivityTables.NodeEntry;
import dev.orrery.engine.list.ActivityTables.Progress;
import dev.orrery.engine.list.CloudifyEvents.Origin;
import dev.orrery.engine.read.activity.EventMessages;
import dev.orrery.engine.read.replay.Baseline;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.HistoryStart;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.LogLine;
import dev.orrery.spi.storage.Projections;
import dev.orrery.spi.storage.Projections.Changes;
import dev.orrery.spi.storage.Projections.Removal;
import dev.orrery.spi.storage.Projections.Row;
import dev.orrery.spi.storage.SealedAct;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One batch of {@link ActivityProjection}. It writes each changed row once, however many events
 * changed it.
 */
final class ActivityBatch implements Projection.Batch {
  private static final int MOST_INSTANCES = 5000;

  private final ActivityProjection projection;

  /** By stream, as is the next. */
  private final Map<String, Progress> deployments = new HashMap<>();

  private final Map<String, InstanceEntry> instances = new HashMap<>();

  /** By deployment, for those whose topology has changed. */
  private final Map<String, List<NodeEntry>> nodes = new HashMap<>();

  private final List<EventEntry> events = new ArrayList<>();
  private final Set<String> storedInstances = new HashSet<>();
  private final Set<String> created = new HashSet<>();
  private final Set<String> cleared = new HashSet<>();
  private final List<Removal> removals = new ArrayList<>();
  private final Map<String, Optional<Origin>> otherExecutions = new HashMap<>();
  private final DamageTable.Batch damaged;

  ActivityBatch(ActivityProjection projection, Set<String> streams) {
    this.projection = projection;
    damaged = ActivityTables.DAMAGE.begin(projection.store());
    Set<String> keys = streams.stream().map(StreamNames::keyOf).collect(Collectors.toSet());
    PROGRESS.find(projection.store(), "deployment_key", keys).forEach(this::put);
    List<String> known =
        streams.stream()
            .filter(each -> !keys.contains(each) && deployments.containsKey(keyOf(each)))
            .toList();
    INSTANCES.find(projection.store(), "stream", known).forEach(this::recall);
  }

  private void put(Progress progress) {
    deployments.put(StreamNames.ofDeployment(progress.id()), progress);
  }

  private void recall(InstanceEntry stored) {
    storedInstances.add(stored.stream());
    instances.putIfAbsent(stored.stream(), stored);
  }

  @Override
  public boolean isFull() {
    return instances.size() > MOST_INSTANCES;
  }

  @Override
  public void add(JournalRow row) {
    if (SealedAct.isActStream(row.stream())) {
      DeploymentProjection.purgedBy(row).ifPresent(this::clear);
      return;
    }
    JournalEntry entry = JournalEntry.read(row);
    Progress before = deployments.get(keyOf(row.stream()));
    if (entry instanceof JournalEntry.OfInstance own && before != null) {
      add(own, before.at(before.time(), row.position(), before.version()));
    } else if (entry instanceof JournalEntry.OfDeployment own) {
      if (own.event() instanceof DeploymentEvent.DeploymentDeleted) {
        damaged.remove(row.stream());
      }
      if (own.event() instanceof DeploymentEvent.DeploymentCreated event
          && (before == null || before.version() < row.sequence())) {
        if (before != null) {
          clear(before.id());
        }
        begin(
            new Progress(
                event.deploymentId(),
                event.requestedBy(),
                event.revision(),
                Optional.empty(),
                Instant.EPOCH,
                0,
                0));
      } else if (before == null || before.version() + 1 < row.sequence()) {
        beginAtArchive(row);
      }
      Progress known = deployments.get(row.stream());
      if (known != null && known.version() < row.sequence()) {
        Progress progress = known.at(known.time(), row.position(), row.sequence());
        put(progress);
        add(own.event(), progress);
      }
    }
  }

  @Override
  public void addUnreadable(JournalRow row, Refusal damage) {
    if (!SealedAct.isActStream(row.stream())) {
      damaged.add(row, damage);
    }
  }

  /** If the rows before this one were archived, it takes the state that they led to. */
  private void beginAtArchive(JournalRow row) {
    Optional<Archive> archive =
        HistoryStart.latestRecord(projection.history(), row.stream())
            .map(DeploymentEvent.HistoryArchived::archive)
            .filter(last -> row.sequence() <= last.sequence() + 1);
    Baseline baseline = HistoryStart.after(archive, projection.contents()).baseline();
    Deployment state = baseline.deployment();
    if (state.exists()) {
      String id = state.id();
      String by = state.info().orElseThrow().createdBy();
      Revision revision = state.revision().orElseThrow();
      clear(id);
      baseline
          .instances()
          .forEach(
              (name, each) -> {
                var entry =
                    new InstanceEntry(
                        id,
                        by,
                        name,
                        "",
                        0,
                        Optional.empty(),
                        List.of(),
                        -1,
                        each.state(),
                        each.version());
                instances.put(entry.stream(), entry);
              });
      Optional<Origin> latest =
          state
              .latest()
              .map(last -> new Origin(last.id(), last.spec().workflowId(), revision.blueprintId()));
      begin(new Progress(id, by, revision, latest, Instant.EPOCH, 0, state.head().version()));
    }
  }

  /** Removes the events before the first row that the archive has left. */
  private void dropArchived(String id, Archive archive) {
    long first =
        projection
            .history()
            .next(StreamNames.ofDeployment(id), archive.sequence())
            .map(JournalRow::position)
            .orElse(0L);
    Condition old =
        Condition.of("ordinal", Condition.Operator.AT_MOST, ProjectedTable.ordinal(first));
    removals.add(new Removal(EVENTS.table(), List.of(Condition.is("deployment_id", id), old)));
    events.removeIf(
        each -> each.event().deploymentId().equals(id) && old.accepts(List.of(each.ordinal())));
  }

  private void begin(Progress progress) {
    created.add(progress.id());
    put(progress);
    arrange(progress);
  }

  private void add(DeploymentEvent event, Progress before) {
    Progress progress = before;
    if (event instanceof DeploymentEvent.DeploymentDeleted) {
      clear(before.id());
    } else if (event instanceof DeploymentEvent.HistoryArchived archived) {
      dropArchived(before.id(), archived.archive());
    } else if (event instanceof DeploymentEvent.DeploymentRevised revised) {
      revise(before, revised.revision());
    } else if (event instanceof DeploymentEvent.PhaseStarted started) {
      progress = revise(before, started.phase().change(before.revision()));
    } else if (event.begins().isPresent()) {
      progress = before.running(originOf(event.begins().get(), before));
      put(progress);
    }
    Optional<Origin> origin =
        event instanceof DeploymentEvent.OfQueue waiting
            ? Optional.of(originOf(waiting.order(), progress))
            : progress.latest().filter(any -> event instanceof DeploymentEvent.OfExecution);
    if (origin.isPresent()) {
      Activity activity =
          EventMessages.describe(
              event, progress.id(), origin.map(Origin::executionId), origin.get().workflowId());
      list(activity, origin.get(), progress, 0);
    }
  }

  private static Origin originOf(ExecutionSpec order, Progress progress) {
    return new Origin(order.executionId(), order.workflowId(), progress.revision().blueprintId());
  }

  private void add(JournalEntry.OfInstance own, Progress progress) {
    InstanceEntry before = instances.get(own.row().stream());
    // Only a row that an archive is about to free can fail to follow what is known.
    if (before == null
        || before.version() + 1 != own.row().sequence()
        || progress.latest().isEmpty()) {
      return;
    }
    put(progress);
    Instance after = own.event().evolve(before.state());
    instances.put(own.row().stream(), before.in(after, own.row().sequence()));
    Origin origin = progress.latest().get();
    list(
        EventMessages.describe(
            progress.id(), origin.executionId(), own.instanceId(), own.event(), after),
        origin,
        progress,
        0);
  }

  @Override
  public void add(Projections.NumberedLine numbered) {
    LogLine line = numbered.line();
    Progress progress = deployments.get(StreamNames.ofDeployment(line.deploymentId()));
    if (progress != null) {
      progress
          .latest()
          .filter(latest -> latest.executionId().equals(line.executionId()))
          .or(() -> otherExecutions.computeIfAbsent(line.executionId(), this::findExecution))
          .ifPresent(
              origin -> list(EventMessages.describe(line), origin, progress, numbered.number()));
    }
  }

  private Optional<Origin> findExecution(String id) {
    return projection
        .catalog()
        .execution(id)
        .map(each -> new Origin(id, each.workflowId(), each.blueprintId()));
  }

  private void list(Activity activity, Origin origin, Progress progress, long line) {
    String key = StreamNames.ofDeployment(progress.id());
    Instant time = activity.time();
    if (progress.latest().filter(it -> it.executionId().equals(origin.executionId())).isPresent()) {
      time = Collections.max(List.of(time, progress.time()));
      deployments.put(key, progress.at(time, progress.position(), progress.version()));
    }
    String nodeId =
        activity
            .instanceId()
            .map(id -> instances.get(key + "/" + id))
            .map(InstanceEntry::nodeId)
            .orElse("");
    String ordinal = ProjectedTable.ordinal(progress.position()) + ProjectedTable.ordinal(line);
    int part = 0;
    for (ListedEvent event : CloudifyEvents.of(activity, origin, nodeId, time)) {
      events.add(new EventEntry(event, ordinal + part++));
    }
  }

  private Progress revise(Progress before, Revision revision) {
    Progress after = before.revised(revision);
    put(after);
    if (!revision.topology().equals(before.revision().topology())
        || !revision.blueprintId().equals(before.revision().blueprintId())) {
      String id = before.id();
      if (!created.contains(id)) {
        INSTANCES
            .select(projection.store(), ListQuery.where(Condition.is("deployment_id", id)))
            .forEach(this::recall);
      }
      instances.replaceAll(
          (stream, each) -> each.deploymentId().equals(id) ? each.unlisted() : each);
      arrange(after);
    }
    return after;
  }

  /** Lists the nodes and instances of the deployment's topology. */
  private void arrange(Progress progress) {
    String id = progress.id();
    Revision revision = progress.revision();
    Layout layout = projection.contents().layout(revision.topology());
    Map<String, List<String>> members = new HashMap<>();
    int place = 0;
    for (NodeInstance each : layout.instances()) {
      members.computeIfAbsent(each.nodeId(), any -> new ArrayList<>()).add(each.id());
      InstanceEntry entry =
          new InstanceEntry(
              id,
              progress.createdBy(),
              each.id(),
              each.nodeId(),
              each.index(),
              each.hostId(),
              DeploymentReplay.targetsOf(layout, each),
              place++,
              Instance.NEW,
              0);
      instances.merge(entry.stream(), entry, (was, now) -> now.in(was.state(), was.version()));
    }
    List<NodeEntry> all = new ArrayList<>();
    layout
        .plan()
        .nodes()
        .forEach(
            (name, node) -> {
              List<String> own = members.getOrDefault(name, List.of());
              all.add(
                  new NodeEntry(
                      new ListedNode(
                          name,
                          node.type(),
                          id,
                          revision.blueprintId(),
                          revision.topology(),
                          own.size(),
                          own.stream().findFirst(),
                          progress.createdBy()),
                      all.size()));
            });
    nodes.put(id, all);
  }

  private void clear(String id) {
    cleared.add(id);
    damaged.remove(StreamNames.ofDeployment(id));
    deployments.remove(StreamNames.ofDeployment(id));
    nodes.remove(id);
    instances.values().removeIf(each -> each.deploymentId().equals(id));
    events.removeIf(each -> each.event().deploymentId().equals(id));
  }

  @Override
  public Changes changes() {
    Set<String> keys = new HashSet<>(deployments.keySet());
    cleared.forEach(id -> keys.add(StreamNames.ofDeployment(id)));
    removals.addAll(PROGRESS.removals("deployment_key", keys));
    removals.addAll(NODES.removals("deployment_id", nodes.keySet()));
    removals.addAll(INSTANCES.removals("stream", storedInstances));
    Stream.of(NODES, INSTANCES, EVENTS)
        .forEach(each -> removals.addAll(each.removals("deployment_id", cleared)));
    List<Row> rows = new ArrayList<>();
    deployments.values().forEach(each -> rows.add(PROGRESS.rowOf(each)));
    nodes.values().forEach(all -> all.forEach(each -> rows.add(NODES.rowOf(each))));
    instances.values().forEach(each -> rows.add(INSTANCES.rowOf(each)));
    events.forEach(each -> rows.add(EVENTS.rowOf(each)));
    return damaged.after(removals, rows);
  }
}
