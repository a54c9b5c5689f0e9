package dev.orrery.engine.workflow.scale;

import dev.orrery.api.OperationFailure;
import dev.orrery.api.OperationRef;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.workflow.FailurePolicy;
import dev.orrery.engine.workflow.lifecycle.CurrentInstances;
import dev.orrery.engine.workflow.lifecycle.LinkFilter;
import dev.orrery.engine.workflow.lifecycle.StepCollector;
import dev.orrery.engine.workflow.lifecycle.UninstallSchedule;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The schedules that undo a failed scale out, while its instances are still listed. */
final class ScaleRollback {
  private static final Set<String> BEFORE_CREATE =
      Set.of("cloudify.interfaces.validation.create", StepCollector.LIFECYCLE + "precreate");

  private final WorkflowContext context;
  private final int phase;
  private final Layout layout;
  private final Layout before;

  /** Of the execution's phase with this index, which added the instances. */
  ScaleRollback(WorkflowContext context, int phase) {
    this.context = context;
    this.phase = phase;
    this.layout = context.layout();
    this.before = context.layoutBefore(phase);
  }

  /**
   * Rolls back what is half made, and uninstalls what got further. Sources that stay unlink from
   * every new instance, however far it got, as they do in Cloudify.
   */
  Schedule takeDown(FailurePolicy policy) {
    Set<String> neverBegun =
        context.earlier().get(phase).failures().stream()
            .map(OperationFailure::operation)
            .filter(operation -> BEFORE_CREATE.contains(operation.name()))
            .map(OperationRef::instanceId)
            .collect(Collectors.toSet());
    List<NodeInstance> added =
        layout.instances().stream().filter(each -> isNew(each.id())).toList();
    return UninstallSchedule.sourcesFirst(
        CurrentInstances.of(context),
        added,
        policy,
        each -> neverBegun.contains(each.instance().id()) ? List.of() : each.rollbackAndUninstall(),
        LinkFilter.into(added));
  }

  /** Gives the instances that stay the runtime properties that they had. */
  Schedule restoreProperties() {
    Schedule.Builder schedule = Schedule.builder();
    for (String id : withinReach()) {
      Map<String, Value> had = context.runtimePropertiesBefore(phase, id).entries();
      Map<String, Value> has = context.runtimePropertiesOf(id).entries();
      if (!had.equals(has)) {
        Map<String, Value> changed = new LinkedHashMap<>(had);
        has.forEach(changed::remove);
        List<String> added = has.keySet().stream().filter(key -> !had.containsKey(key)).toList();
        schedule.add(id, List.of(new Step.SetProperties(new Value.Dict(changed), added)));
      }
    }
    return schedule.build();
  }

  /** The earlier instances that a relationship's operation may have written to. */
  private Set<String> withinReach() {
    Set<String> ends = new LinkedHashSet<>();
    for (NodeInstance source : layout.instances()) {
      for (Link link : source.links()) {
        if (isNew(source.id()) != isNew(link.targetId())
            && runsAnything(layout.relationship(source, link))) {
          ends.add(isNew(source.id()) ? link.targetId() : source.id());
        }
      }
    }
    return ends;
  }

  private static boolean runsAnything(Relationship relationship) {
    return !relationship.sourceOperations().isEmpty() || !relationship.targetOperations().isEmpty();
  }

  private boolean isNew(String instanceId) {
    return before.find(instanceId).isEmpty();
  }
}
