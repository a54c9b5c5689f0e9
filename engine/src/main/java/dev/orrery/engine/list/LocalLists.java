package dev.orrery.engine.list;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.Refusal;
import dev.orrery.api.list.Condition;
import dev.orrery.api.list.ListFields;
import dev.orrery.api.list.ListQuery;
import dev.orrery.api.list.ListedAct;
import dev.orrery.api.list.ListedDeployment;
import dev.orrery.api.list.ListedEvent;
import dev.orrery.api.list.ListedExecution;
import dev.orrery.api.list.ListedInstance;
import dev.orrery.api.list.ListedNode;
import dev.orrery.api.list.Lists;
import dev.orrery.api.list.ResultPage;
import dev.orrery.api.update.InstanceRevision;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.read.replay.StateLoader;
import dev.orrery.engine.revision.RevisionReader;
import dev.orrery.engine.runtime.DeploymentClient;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.engine.store.vault.Vault;
import dev.orrery.spi.storage.Projections;
import dev.orrery.spi.storage.Projections.Changes;
import dev.orrery.spi.storage.Register;
import dev.orrery.spi.storage.Storage;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Answers each query from the projections, after it has brought them up to date. */
public final class LocalLists implements Lists {
  private static final int REMOVED_AT_ONCE = 1000;

  /** More events than this between two calls of {@link #follow} are a burst. */
  private static final int BURST_EVENTS = 5_000;

  /** How many events a burst may leave the projections behind. */
  private static final int LONGEST_LAG = 300_000;

  private final DeploymentClient client;
  private final Storage storage;
  private final Vault vault;
  private final RevisionReader revisions;
  private final Register<ExecutionInfo> dryRuns;
  private final Optional<Projectors> projectors;
  private final Object scanning = new Object();
  private final AtomicBoolean following = new AtomicBoolean();
  private volatile long lastHead = Long.MAX_VALUE;

  /** No log line before this time is left, so the events before it need no second look. */
  private volatile Instant linesRemovedUpTo = Instant.EPOCH;

  private record Projectors(
      Projections store, Projector deployments, Projector activity, Projector acts) {
    List<Projector> all() {
      return List.of(deployments, activity, acts);
    }
  }

  public LocalLists(
      DeploymentClient client,
      Storage storage,
      StateLoader stateLoader,
      ContentStore contents,
      Vault vault,
      RevisionReader revisions) {
    this.revisions = revisions;
    this.client = client;
    this.storage = storage;
    this.vault = vault;
    dryRuns =
        new Register<>(
            storage.documents(),
            "dry-run",
            ExecutionInfo.class,
            ExecutionInfo::id,
            each -> Optional.of(each.deploymentId()));
    projectors =
        storage
            .projections()
            .map(
                store ->
                    new Projectors(
                        store,
                        new Projector(
                            store,
                            new DeploymentProjection(
                                store, storage.catalog(), stateLoader, dryRuns)),
                        new Projector(
                            store,
                            new ActivityProjection(
                                store, storage.catalog(), storage.history(), contents)),
                        new Projector(store, new ActProjection(store, storage.history()))));
  }

  private Projectors projectors() {
    return projectors.orElseThrow(
        () -> Refusal.unsupported("this storage has no projections, which paged lists need"));
  }

  private Projections caughtUp(Function<Projectors, Projector> which) {
    which.apply(projectors()).catchUp();
    return projectors().store();
  }

  /**
   * Refuses a query whose answer may lack what a damaged deployment did.
   *
   * @param owners gives the deployments that a condition confines the query to, if it does
   */
  private Projections activityFor(
      ListQuery query, Function<Condition, Optional<List<String>>> owners) {
    Projections store = caughtUp(Projectors::activity);
    ActivityTables.DAMAGE.refuseIfAny(
        store,
        key ->
            query.conditions().stream()
                .filter(each -> each.operator() == Condition.Operator.ANY_OF)
                .flatMap(
                    each ->
                        each.field().equals("deployment_id")
                            ? Stream.of(each.values())
                            : owners.apply(each).stream())
                .allMatch(
                    ids -> ids.stream().map(StreamNames::ofDeployment).anyMatch(key::equals)));
    return store;
  }

  private Optional<List<String>> ownersOfExecutions(Condition condition) {
    return Optional.of(condition)
        .filter(it -> it.field().equals("execution_id"))
        .map(
            it ->
                it.values().stream()
                    .flatMap(id -> storage.catalog().execution(id).stream())
                    .map(ExecutionInfo::deploymentId)
                    .toList());
  }

  /** An instance that is not listed may belong to any deployment. */
  private Optional<List<String>> ownersOfInstances(Condition condition) {
    return Optional.of(condition)
        .filter(it -> it.field().equals("id"))
        .map(it -> ActivityTables.INSTANCES.find(projectors().store(), "id", it.values()))
        .filter(found -> found.size() >= condition.values().size())
        .map(found -> found.stream().map(ActivityTables.InstanceEntry::deploymentId).toList());
  }

  @Override
  public CompletionStage<ResultPage<ListedDeployment>> deployments(ListQuery query) {
    return client.call(
        () -> {
          check(query, ListFields.DEPLOYMENTS);
          return page(
              DeploymentProjection.DEPLOYMENTS,
              caughtUp(Projectors::deployments),
              CountColumns.translate(query));
        });
  }

  @Override
  public CompletionStage<ResultPage<ListedExecution>> executions(ListQuery query) {
    return client.call(
        () -> {
          check(query, ListFields.EXECUTIONS);
          return page(DeploymentProjection.EXECUTIONS, caughtUp(Projectors::deployments), query);
        });
  }

  @Override
  public CompletionStage<ExecutionInfo> whole(String executionId) {
    return client.call(
        () ->
            storage
                .catalog()
                .execution(executionId)
                .or(() -> dryRuns.get(executionId))
                .orElseThrow(
                    () -> Refusal.notFound("there is no execution '%s'".formatted(executionId))));
  }

  @Override
  public CompletionStage<ResultPage<ListedNode>> nodes(ListQuery query) {
    return client.call(
        () -> {
          check(query, ListFields.NODES);
          return page(ActivityTables.NODES, activityFor(query, any -> Optional.empty()), query)
              .map(ActivityTables.NodeEntry::node);
        });
  }

  @Override
  public CompletionStage<ResultPage<ListedInstance>> instances(ListQuery query) {
    return client.call(
        () -> {
          check(query, ListFields.INSTANCES);
          ResultPage<ActivityTables.InstanceEntry> page =
              page(
                  ActivityTables.INSTANCES,
                  activityFor(query, this::ownersOfInstances),
                  query.and(Condition.is("listed", "true")));
          Map<String, InstanceRevision> byId = revisionsOf(page.items());
          return page.map(
              each -> {
                Secrecy secrecy = vault.of(each.deploymentId());
                return each.listed(
                    stored -> secrecy.mark(secrecy.decrypt(stored)),
                    byId.getOrDefault(each.id(), InstanceRevision.NONE));
              });
        });
  }

  /** An instance's row stays as it is when its deployment's revision or a secret changes. */
  private Map<String, InstanceRevision> revisionsOf(List<ActivityTables.InstanceEntry> entries) {
    Map<String, Map<String, Instance>> byDeployment =
        entries.stream()
            .filter(each -> each.state().state().isLive())
            .collect(
                Collectors.groupingBy(
                    ActivityTables.InstanceEntry::deploymentId,
                    Collectors.toMap(
                        ActivityTables.InstanceEntry::id, ActivityTables.InstanceEntry::state)));
    List<String> keys = byDeployment.keySet().stream().map(StreamNames::ofDeployment).toList();
    Map<String, ActivityTables.Progress> stamps = new HashMap<>();
    ActivityTables.PROGRESS
        .find(projectors().store(), "deployment_key", keys)
        .forEach(each -> stamps.put(each.id(), each));
    return revisions.instancesOf(byDeployment, stamps);
  }

  @Override
  public CompletionStage<ResultPage<ListedEvent>> events(ListQuery query) {
    return client.call(
        () -> {
          check(query, ListFields.EVENTS);
          return page(
                  ActivityTables.EVENTS,
                  activityFor(query, this::ownersOfExecutions),
                  ActivityTables.completed(query))
              .map(ActivityTables.EventEntry::event);
        });
  }

  @Override
  public CompletionStage<ResultPage<ListedAct>> acts(ListQuery query) {
    return client.call(
        () -> {
          check(query, ListFields.ACTS);
          Projections store = caughtUp(Projectors::acts);
          ActProjection.DAMAGE.refuseIfAny(store, any -> true);
          return page(ActProjection.ACTS, store, query.and(ActProjection.SHOWN))
              .map(ActProjection.ActEntry::listed);
        });
  }

  /**
   * Queries that may read a whole table take turns, so that they leave a connection for the rest.
   */
  private <T> ResultPage<T> page(ProjectedTable<T> table, Projections store, ListQuery query) {
    if (table.isIndexedFor(query)) {
      return table.page(store, query);
    }
    synchronized (scanning) {
      return table.page(store, query);
    }
  }

  /** No name reaches SQL unless it is a column's. */
  private static void check(ListQuery query, ListFields<?> fields) {
    List<String> names = fields.names();
    Stream.concat(
            query.conditions().stream()
                .filter(
                    each -> !(each.operator().isOnLabel() && fields.equals(ListFields.DEPLOYMENTS)))
                .map(each -> each.operator().isOnLabel() ? "labels" : each.field()),
            query.sorts().stream().map(ListQuery.Sort::field))
        .filter(name -> !names.contains(name))
        .findFirst()
        .ifPresent(
            name -> {
              throw Refusal.invalid(
                  "there is no field '%s' (there are: %s)"
                      .formatted(name, String.join(", ", names)));
            });
  }

  /** Keys are few and labels many, so it jumps from each key to the next. */
  @Override
  public CompletionStage<List<String>> labelKeys() {
    return client.call(
        () -> {
          Projections store = caughtUp(Projectors::deployments);
          UnaryOperator<String> next =
              key -> {
                ListQuery query =
                    new ListQuery(
                        List.of(Condition.of("label_key", Condition.Operator.ABOVE, key)),
                        List.of(ListQuery.Sort.parse("label_key")),
                        0,
                        1);
                return store.select(Projections.LABELS, query).stream()
                    .map(row -> row.get("label_key"))
                    .findFirst()
                    .orElse("");
              };
          return Stream.iterate(next.apply(""), key -> !key.isEmpty(), next).toList();
        });
  }

  @Override
  public CompletionStage<List<String>> labelValues(String key) {
    Condition ofKey = Condition.is("label_key", key.toLowerCase(Locale.ROOT));
    return client.call(
        () ->
            caughtUp(Projectors::deployments)
                .distinct(Projections.LABELS, "label_value", List.of(ofKey)));
  }

  @Override
  public CompletionStage<Void> addDryRun(ExecutionInfo simulated) {
    return client.run(
        () -> {
          Projector projector = projectors().deployments();
          dryRuns.add(simulated);
          projector.catchUp();
          projector.change(
              () ->
                  new Changes(
                      DeploymentProjection.EXECUTIONS.removals("id", List.of(simulated.id())),
                      dryRuns
                          .get(simulated.id())
                          .map(
                              each ->
                                  DeploymentProjection.rowOf(each, ListedExecution.Kind.DRY_RUN))
                          .stream()
                          .toList()));
        });
  }

  @Override
  public CompletionStage<Void> rebuild() {
    return client.run(
        () -> {
          projectors().all().forEach(Projector::reset);
          projectors().all().forEach(Projector::catchUp);
        });
  }

  /**
   * Catches up unasked, so that no query has far to go. A burst of executions gets the processor
   * first. It blocks, unless another such call does.
   */
  public void follow() {
    if (projectors.isPresent() && following.compareAndSet(false, true)) {
      try {
        long head = projectors.get().store().head().position();
        boolean inBurst = head - lastHead > BURST_EVENTS;
        lastHead = head;
        projectors.get().all().stream()
            .filter(each -> !inBurst || each.position() < head - LONGEST_LAG)
            .forEach(Projector::catchUp);
      } finally {
        following.set(false);
      }
    }
  }

  /**
   * Catches up those that hold anything, so that what has just been purged or archived is gone from
   * them too. It blocks.
   */
  public void dropRemoved() {
    projectors.ifPresent(
        each -> each.all().stream().filter(Projector::hasBegun).forEach(Projector::catchUp));
  }

  /** Follows {@link Logs#removeBefore}. It blocks. */
  public void removeLinesBefore(Instant time) {
    if (projectors.isEmpty()) {
      return;
    }
    Projections store = caughtUp(Projectors::activity);
    Condition isLine = Condition.is("type", ListedEvent.LOG);
    while (true) {
      Condition from = timeIs(Condition.Operator.AT_LEAST, linesRemovedUpTo);
      ListQuery old =
          ListQuery.where(isLine, from, timeIs(Condition.Operator.AT_MOST, time.minusMillis(1)));
      List<ActivityTables.EventEntry> lines =
          ActivityTables.EVENTS.select(store, old.page(0, REMOVED_AT_ONCE));
      if (lines.isEmpty()) {
        return;
      }
      Instant last = lines.get(lines.size() - 1).event().time();
      var removal =
          new Projections.Removal(
              ActivityTables.EVENTS.table(),
              List.of(isLine, from, timeIs(Condition.Operator.AT_MOST, last)));
      projectors().activity().change(() -> new Changes(List.of(removal), List.of()));
      linesRemovedUpTo = last;
    }
  }

  private static Condition timeIs(Condition.Operator operator, Instant time) {
    return Condition.of("timestamp", operator, ListFields.textOf(time));
  }
}
