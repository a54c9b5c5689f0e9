package dev.orrery.rest.cloudify;

import static dev.orrery.rest.support.Futures.await;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.Orrery;
import dev.orrery.api.audit.Audit;
import dev.orrery.api.audit.EventFilter;
import dev.orrery.api.audit.Moment;
import dev.orrery.api.audit.Snapshot;
import dev.orrery.dsl.api.support.LruMap;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.route.RequestFields;
import java.util.Collections;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;

/** The updates that did not begin through REST, read from their deployments' histories. */
final class JournaledUpdates {
  private static final int MOST_REMEMBERED = 1000;

  private final Orrery engine;

  /** Each takes three replays, and one that has ended well never changes. */
  private final Map<String, UpdateRoutes.Update> succeeded =
      Collections.synchronizedMap(new LruMap<>(MOST_REMEMBERED));

  JournaledUpdates(Orrery engine) {
    this.engine = engine;
  }

  static boolean isUpdate(ExecutionInfo execution) {
    return execution.workflowId().equals("update")
        && execution.startedAt().isPresent()
        && !new RequestFields(execution.parameters()).isOn("preview");
  }

  UpdateRoutes.Update of(ExecutionInfo execution) {
    UpdateRoutes.Update update = succeeded.get(execution.id());
    if (update == null) {
      update = read(execution);
      if (execution.status() == ExecutionStatus.TERMINATED) {
        succeeded.put(execution.id(), update);
      }
    }
    return update;
  }

  private UpdateRoutes.Update read(ExecutionInfo execution) {
    Audit audit = await(engine.audit(execution.deploymentId()));
    RequestFields asked = new RequestFields(execution.parameters());
    Value.Dict given = asked.object("inputs").orElse(Value.Dict.EMPTY);
    if (audit.archive().isPresent()
        && audit.executions().stream().noneMatch(each -> each.id().equals(execution.id()))) {
      // Its events are archived, so only its request is known.
      String blueprintId = execution.blueprintId();
      return updateOf(
          execution,
          blueprintId,
          asked.text("blueprint_id").orElse(blueprintId),
          Value.none(),
          given);
    }
    LongSummaryStatistics positions = new LongSummaryStatistics();
    audit.events(
        EventFilter.ALL
            .withExecution(execution.id())
            .withTypes("execution-started", "phase-started"),
        event -> positions.accept(event.row().position()));
    Snapshot before = audit.state(Moment.at(positions.getMin()));
    Snapshot after = audit.state(Moment.at(positions.getMax()));
    // Until the update adopts the new plan, only its parameters say what that will be.
    return updateOf(
        execution,
        before.deployment().blueprintId(),
        asked.text("blueprint_id").orElse(after.deployment().blueprintId()),
        before.topology().inputs(),
        after.topology().inputs().withAll(given));
  }

  private static UpdateRoutes.Update updateOf(
      ExecutionInfo execution,
      String oldBlueprintId,
      String newBlueprintId,
      Value oldInputs,
      Value newInputs) {
    return new UpdateRoutes.Update(
        execution.deploymentId() + "-" + execution.id(),
        execution.deploymentId(),
        Optional.of(execution.id()),
        oldBlueprintId,
        newBlueprintId,
        Sensitives.mask(oldInputs),
        Sensitives.mask(newInputs),
        Value.none(),
        execution.createdBy(),
        execution.createdAt());
  }
}
