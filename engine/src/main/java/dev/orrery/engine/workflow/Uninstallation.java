package dev.orrery.engine.workflow;

import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The schedule that uninstalls some instances, each after the sources that point at it. */
final class Uninstallation {
  private Uninstallation() {}

  static Schedule of(WorkflowContext context, List<NodeInstance> chosen, Step.OnFailure onFailure) {
    Layout layout = context.layout();
    Schedule.Builder schedule = Schedule.builder();
    Map<String, Integer> segments = new HashMap<>();
    for (NodeInstance each : chosen) {
      Sequence sequence =
          Lifecycle.uninstall(layout.nodeOf(each), each, context.stateOf(each.id()), onFailure);
      segments.put(each.id(), schedule.add(each.id(), sequence.steps()));
    }
    for (Node node : layout.plan().nodes().values()) {
      // One node at a time, so that targets with the same sources share a barrier.
      Map<Integer, List<Integer>> sourcesByTarget = new TreeMap<>();
      for (NodeInstance source : layout.instancesOf(node.id())) {
        Integer own = segments.get(source.id());
        Links.byTarget(Lifecycle.lastRelationshipFirst(source.links()))
            .forEach(
                (targetId, links) -> {
                  Integer target = segments.get(targetId);
                  if (target == null) {
                    return;
                  }
                  if (own != null) {
                    sourcesByTarget.computeIfAbsent(target, index -> new ArrayList<>()).add(own);
                  } else if (context.stateOf(source.id()).isLive()
                      && context.stateOf(targetId).isLive()) {
                    // A source that stays lets go of the target, and cannot hold it back by
                    // failing.
                    Sequence unlink =
                        new Sequence(node, Step.OnFailure.IGNORE).relate("unlink", links);
                    schedule.order(schedule.add(source.id(), unlink.steps()), target);
                  }
                });
      }
      sourcesByTarget.forEach((target, sources) -> schedule.order(sources, target));
    }
    return schedule.build();
  }
}
