package dev.orrery.engine.workflow.update;

import dev.orrery.api.update.InstanceChange.Treatment;
import dev.orrery.api.update.UpdateOption;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.engine.workflow.health.StatusCheck;
import dev.orrery.engine.workflow.lifecycle.ChildNodes;
import dev.orrery.engine.workflow.lifecycle.ContainedInstances;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** The reinstalls that an update may come to, beyond those that it is sure of. */
final class FallbackReinstalls {
  private final PlanTransition transition;
  private final UpdateParameters options;
  private final Layout layout;
  private final List<NodeInstance> examined;
  private final List<String> notes = new ArrayList<>();
  private final Set<String> atRisk = new HashSet<>();

  FallbackReinstalls(PlanTransition transition) {
    this.transition = transition;
    this.options = transition.options();
    this.layout = transition.after();
    this.examined = transition.examined();
  }

  /** A sentence for each cause, which names the nodes. */
  List<String> notes() {
    if (options.has(UpdateOption.SKIP_REINSTALL)) {
      return List.of();
    }
    boolean forced = options.has(UpdateOption.FORCE_REINSTALL);
    warn(
        "A reinstall follows if check_drift finds drift on %s.",
        node ->
            forced
                ? InPlaceUpdate.checksAnyDrift(node)
                : InPlaceUpdate.checksOwnDrift(node) && !InPlaceUpdate.isPossible(node));
    Predicate<Node> updatable =
        node -> !forced && !ChildNodes.includes(node) && InPlaceUpdate.updatesAnything(node);
    warn("A reinstall follows if updating in place fails on %s.", updatable);
    warn(
        "A reinstall follows if check_status fails before that, and no heal mends it, on %s.",
        updatable.and(
            node -> StatusCheck.canBeChecked(node) && !options.has(UpdateOption.SKIP_HEAL)));
    PreviewBuilder.mention(
        notes,
        "Such a reinstall takes with it the contents: %s.",
        ContainedInstances.with(layout, atRisk).stream()
            .filter(each -> !atRisk.contains(each.id()) && transition.current().isLive(each.id()))
            .filter(each -> !transition.treats(each.id(), Treatment.REINSTALL)));
    PreviewBuilder.mention(
        notes,
        "The deployment of %s is healed and updated too if it differs, which may reinstall instances in it.",
        examined(node -> ChildNodes.includes(node) && InPlaceUpdate.isPossible(node)).stream());
    return notes;
  }

  private void warn(String sentence, Predicate<Node> applies) {
    List<NodeInstance> instances = examined(applies);
    instances.forEach(each -> atRisk.add(each.id()));
    PreviewBuilder.mention(notes, sentence, instances.stream());
  }

  private List<NodeInstance> examined(Predicate<Node> applies) {
    return examined.stream().filter(each -> applies.test(layout.nodeOf(each))).toList();
  }
}
