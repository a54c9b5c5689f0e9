package dev.orrery.engine.list;

import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.list.Condition;
import dev.orrery.api.list.ListFields;
import dev.orrery.api.list.ListQuery;
import dev.orrery.api.list.ListedEvent;
import dev.orrery.api.list.ListedInstance;
import dev.orrery.api.list.ListedNode;
import dev.orrery.api.update.InstanceRevision;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.deployment.Revision;
import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.storage.Projections.Row;
import dev.orrery.spi.storage.Projections.Table;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The tables of {@link ActivityProjection}, and what their rows hold. */
final class ActivityTables {
  /**
   * What must be known of a deployment to follow its next events.
   *
   * @param latest the execution that started last
   * @param time of that execution's last listed event
   * @param position of the deployment's last event
   * @param version how many events of its own stream it has seen
   */
  record Progress(
      String id,
      String createdBy,
      Revision revision,
      Optional<CloudifyEvents.Origin> latest,
      Instant time,
      long position,
      long version) {
    Progress revised(Revision changed) {
      return new Progress(id, createdBy, changed, latest, time, position, version);
    }

    Progress running(CloudifyEvents.Origin execution) {
      return new Progress(
          id, createdBy, revision, Optional.of(execution), Instant.EPOCH, position, version);
    }

    Progress at(Instant newTime, long newPosition, long newVersion) {
      return new Progress(id, createdBy, revision, latest, newTime, newPosition, newVersion);
    }
  }

  record NodeEntry(ListedNode node, int place) {}

  /**
   * An instance. One that has left the topology stays, since events may still name it.
   *
   * @param place in the topology, or -1
   * @param state as the journal has it, so what is sensitive is encrypted
   */
  record InstanceEntry(
      String deploymentId,
      String createdBy,
      String id,
      String nodeId,
      int index,
      Optional<String> hostId,
      List<NodeInstanceInfo.Target> targets,
      int place,
      Instance state,
      long version) {
    String stream() {
      return StreamNames.ofInstance(deploymentId, id);
    }

    InstanceEntry unlisted() {
      return new InstanceEntry(
          deploymentId, createdBy, id, nodeId, index, hostId, targets, -1, state, version);
    }

    InstanceEntry in(Instance after, long sequence) {
      return new InstanceEntry(
          deploymentId, createdBy, id, nodeId, index, hostId, targets, place, after, sequence);
    }

    ListedInstance listed(UnaryOperator<Value> decrypt, InstanceRevision revision) {
      return new ListedInstance(
          new NodeInstanceInfo(
              id,
              nodeId,
              deploymentId,
              index,
              hostId,
              state.state(),
              (Value.Dict) decrypt.apply(state.properties()),
              state.systemProperties(),
              targets,
              version),
          createdBy,
          revision);
    }
  }

  /**
   * An event or a log line.
   *
   * @param ordinal orders those of one time. It begins with the position that it follows
   */
  record EventEntry(ListedEvent event, String ordinal) {}

  static final ProjectedTable<Progress> PROGRESS =
      ProjectedTable.ofJson(
          "listed_progress",
          Progress.class,
          new ListFields<Progress>()
              .with("deployment_key", each -> StreamNames.ofDeployment(each.id())),
          List.of("deployment_key"),
          List.of(),
          List.of());

  static final ProjectedTable<NodeEntry> NODES =
      ProjectedTable.ofJson(
          "listed_nodes",
          NodeEntry.class,
          ListFields.NODES
              .via(NodeEntry::node)
              .with("ordinal", each -> ProjectedTable.ordinal(each.place())),
          List.of("deployment_id", "ordinal"),
          List.of("id"),
          List.of(List.of(), List.of("id")));

  static final ProjectedTable<InstanceEntry> INSTANCES =
      ProjectedTable.ofJson(
          "listed_instances",
          InstanceEntry.class,
          ListFields.INSTANCES
              .via(
                  (InstanceEntry each) ->
                      each.listed(UnaryOperator.identity(), InstanceRevision.NONE))
              .with("stream", InstanceEntry::stream)
              .with("listed", each -> String.valueOf(each.place() >= 0))
              .with("ordinal", each -> ProjectedTable.ordinal(each.place() + 1L)),
          List.of("deployment_id", "ordinal"),
          List.of("node_id", "is_status_check_ok", "has_configuration_drift"),
          List.of(
              List.of("listed"),
              List.of("listed", "is_status_check_ok"),
              List.of("listed", "has_configuration_drift"),
              List.of("listed", "deployment_id"),
              List.of("listed", "node_id"),
              List.of("listed", "state")));

  /** An event's type or a line's level. No row has both, so one index serves for the two. */
  private static final String CATEGORY = "category";

  static final ProjectedTable<EventEntry> EVENTS = events();

  static final DamageTable DAMAGE = new DamageTable("listed_activity_damage");

  private ActivityTables() {}

  /** The same query of events, with the conditions by which they are counted and indexed. */
  static ListQuery completed(ListQuery query) {
    ListQuery completed = query;
    for (Condition each : query.conditions()) {
      if (each.operator() == Condition.Operator.ANY_OF
          && Set.of("event_type", "level").contains(each.field())
          && !each.values().contains("")) {
        completed = completed.and(new Condition(CATEGORY, each.operator(), each.values()));
      }
    }
    return query.conditions().stream().anyMatch(each -> each.field().equals("type"))
        ? completed
        : completed.and(
            new Condition(
                "type", Condition.Operator.ANY_OF, List.of(ListedEvent.EVENT, ListedEvent.LOG)));
  }

  /** Events are many, so their columns are all that is kept of them. */
  private static ProjectedTable<EventEntry> events() {
    ListFields<EventEntry> columns =
        ListFields.EVENTS
            .via(EventEntry::event)
            .with("failure", each -> each.event().failure())
            .with(CATEGORY, each -> each.event().eventType() + each.event().level())
            .with("ordinal", EventEntry::ordinal);
    List<List<String>> counted =
        List.of(
            List.of("type"),
            List.of("deployment_id", "type"),
            List.of("execution_id", "type"),
            List.of("event_type", CATEGORY, "type"),
            List.of("level", CATEGORY, "type"));
    return new ProjectedTable<>(
        new Table(
            "listed_events",
            columns.names(),
            List.of("timestamp", "ordinal"),
            List.of("execution_id", "deployment_id", CATEGORY),
            counted),
        columns,
        ActivityTables::eventIn);
  }

  private static EventEntry eventIn(Row row) {
    return new EventEntry(
        new ListedEvent(
            Instant.parse(row.get("timestamp")),
            row.get("event_type"),
            row.get("level"),
            row.get("message"),
            row.get("deployment_id"),
            row.get("blueprint_id"),
            row.get("execution_id"),
            row.get("workflow_id"),
            row.get("node_instance_id"),
            row.get("node_name"),
            row.get("operation"),
            row.get("source_id"),
            row.get("target_id"),
            row.get("failure")),
        row.get("ordinal"));
  }
}
