package dev.orrery.engine.workflow.update;

import dev.orrery.dsl.api.plan.Node;
import dev.orrery.engine.workflow.lifecycle.Sequence;
import dev.orrery.spi.workflow.Step;
import java.util.List;
import java.util.stream.Stream;

/** The operations that update an instance without taking it down. */
final class InPlace {

  private static final List<String> SEQUENCE =
      List.of(
          "preupdate", "update", "postupdate", "update_config", "update_apply", "update_postapply");

  private InPlace() {}

  /** The others only prepare for these three, or follow them. */
  static boolean isPossible(Node node) {
    return Stream.of("update", "update_config", "update_apply")
        .anyMatch(name -> node.operations().containsKey(Sequence.LIFECYCLE + name));
  }

  static List<Step> steps(Node node) {
    Sequence sequence = new Sequence(node, Step.OnFailure.RETRY);
    SEQUENCE.forEach(name -> sequence.run(Sequence.LIFECYCLE + name));
    return sequence.steps();
  }

  static boolean checksOwnDrift(Node node) {
    return node.operations().containsKey(Sequence.LIFECYCLE + "check_drift");
  }

  /** Whether the node, or a side of one of its relationships, can be asked about drift. */
  static boolean checksAnyDrift(Node node) {
    String name = Sequence.RELATIONSHIP + "check_drift";
    return checksOwnDrift(node)
        || node.relationships().stream()
            .anyMatch(
                each ->
                    each.sourceOperations().containsKey(name)
                        || each.targetOperations().containsKey(name));
  }
}
