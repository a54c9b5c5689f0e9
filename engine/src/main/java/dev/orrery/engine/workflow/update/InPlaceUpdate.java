package dev.orrery.engine.workflow.update;

import dev.orrery.dsl.api.plan.Node;
import dev.orrery.engine.workflow.lifecycle.CurrentInstances;
import dev.orrery.engine.workflow.lifecycle.StepCollector;
import dev.orrery.spi.workflow.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The operations that update an instance without taking it down. */
final class InPlaceUpdate {

  static final List<String> SEQUENCE =
      List.of(
          "preupdate", "update", "postupdate", "update_config", "update_apply", "update_postapply");

  /** The others only prepare for these, or follow them. */
  private static final List<String> CHANGING =
      Stream.of("update", "update_config", "update_apply")
          .map(StepCollector.LIFECYCLE::concat)
          .toList();

  private InPlaceUpdate() {}

  static boolean isPossible(Node node) {
    return CHANGING.stream().anyMatch(node.operations()::containsKey);
  }

  static List<Step> steps(Node node) {
    StepCollector sequence = new StepCollector(node);
    SEQUENCE.forEach(name -> sequence.run(StepCollector.LIFECYCLE + name));
    return sequence.steps();
  }

  /** The same with a note, from which on the instance is deleted with its new values. */
  static List<Step> stepsNotingTheChange(Node node) {
    List<Step> steps = new ArrayList<>(steps(node));
    int at = steps.size();
    while (!(steps.get(at - 1) instanceof Step.RunOperation run && CHANGING.contains(run.name()))) {
      at--;
    }
    steps.add(at, CurrentInstances.UP_TO_DATE);
    return steps;
  }

  static boolean checksOwnDrift(Node node) {
    return node.operations().containsKey(StepCollector.LIFECYCLE + "check_drift");
  }

  /** Whether the node, or a side of one of its relationships, can be asked about drift. */
  static boolean checksAnyDrift(Node node) {
    return checksOwnDrift(node) || mapsOnRelationship(node, "check_drift");
  }

  /** Whether the node, or a side of one of its relationships, can be updated in place. */
  static boolean updatesAnything(Node node) {
    return isPossible(node) || mapsOnRelationship(node, "update");
  }

  private static boolean mapsOnRelationship(Node node, String operation) {
    String name = StepCollector.RELATIONSHIP + operation;
    return node.relationships().stream()
        .anyMatch(
            each ->
                each.sourceOperations().containsKey(name)
                    || each.targetOperations().containsKey(name));
  }
}
