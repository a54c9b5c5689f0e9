package dev.orrery.engine.simulation;

import dev.orrery.api.InstanceState;
import dev.orrery.api.OperationRef;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.deployment.ExecutionSpec;
import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.workflow.lifecycle.ChildNodes;
import dev.orrery.engine.workflow.lifecycle.InstallSteps;
import dev.orrery.engine.workflow.lifecycle.StepCollector;
import dev.orrery.engine.workflow.lifecycle.StoredVerdicts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.pcollections.HashTreePSet;
import org.pcollections.PSet;

/** What gives one execution a reason to delete an instance's resource. */
record DeletionGrounds(
    ExecutionSpec spec, Layout before, PSet<String> started, PSet<String> unwell) {
  /** What holds of an instance, or of anything that it is inside. */
  record Found(boolean added, boolean unfinished, boolean unwell) {
    static final Found NOTHING = new Found(false, false, false);

    Found and(Found other) {
      return new Found(
          added || other.added, unfinished || other.unfinished, unwell || other.unwell);
    }
  }

  private static final Set<String> HEALTH =
      Set.of(
          InstallSteps.CHECK_STATUS,
          StepCollector.LIFECYCLE + "preheal",
          StepCollector.LIFECYCLE + "heal",
          StepCollector.LIFECYCLE + "postheal");

  /** As the execution finds the instances. */
  static DeletionGrounds of(ExecutionSpec spec, Layout before, Map<String, Instance> instances) {
    List<String> started = new ArrayList<>();
    List<String> unwell = new ArrayList<>();
    instances.forEach(
        (id, each) -> {
          if (each.state() == InstanceState.STARTED) {
            started.add(id);
          }
          if (!isOn(spec, "check_status")
              && !StoredVerdicts.isOk(each.systemProperties()).orElse(true)) {
            unwell.add(id);
          }
        });
    spec.parameters()
        .get("node_instance_id")
        .flatMap(id -> before.find(id.display()))
        .ifPresent(named -> unwell.add(named.hostId().orElse(named.id())));
    return new DeletionGrounds(spec, before, HashTreePSet.from(started), HashTreePSet.from(unwell));
  }

  DeletionGrounds afterFailureOf(OperationRef operation) {
    // A child that heals itself has its own instances judged, and the rest of it is sound.
    boolean healsItself =
        before
            .find(operation.instanceId())
            .map(before::nodeOf)
            .filter(node -> ChildNodes.includes(node) && InstallSteps.canHeal(node))
            .isPresent();
    return HEALTH.contains(operation.name()) && !healsItself
        ? new DeletionGrounds(spec, before, started, unwell.plus(operation.instanceId()))
        : this;
  }

  Found about(List<String> instanceIds) {
    return new Found(
        instanceIds.stream().anyMatch(id -> before.find(id).isEmpty()),
        !started.containsAll(instanceIds),
        instanceIds.stream().anyMatch(unwell::contains));
  }

  /** Any other workflow deletes what its author, its filters or its preview say. */
  boolean allow(Found found) {
    return switch (spec.implementation().plugin().isEmpty() ? spec.implementation().name() : "") {
      case "install" -> found.unfinished();
      case "rollback" -> found.unfinished() || isOn(spec, "full_rollback");
      case "scale" -> found.added() || scalesIn() || isOn(spec, "abort_started");
      case "heal" -> found.unfinished() || found.unwell() || isOn(spec, "force_reinstall");
      default -> true;
    };
  }

  /** Whether the user has asked for operations, and for no change of state. */
  boolean keepsStates() {
    return spec.implementation().isBuiltIn("execute_operation");
  }

  private boolean scalesIn() {
    return spec.parameters().get("delta").filter(it -> it.display().startsWith("-")).isPresent();
  }

  private static boolean isOn(ExecutionSpec spec, String flag) {
    return spec.parameters().get(flag).filter(Value::truthy).isPresent();
  }
}
