package dev.orrery.engine.workflow.update;

import dev.orrery.api.update.InstanceChange.Treatment;
import dev.orrery.api.update.MaxUnavailable;
import dev.orrery.api.update.UpdateOption;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.engine.workflow.WorkflowParameters;
import dev.orrery.engine.workflow.lifecycle.Batches;
import dev.orrery.engine.workflow.lifecycle.CurrentInstances;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** What a preview says of batches, of what may change, and of what stays stale. */
final class RolloutNotes {
  private static final int MOST_BATCHES = 20;

  private final PlanTransition transition;
  private final DeploymentBeforeUpdate current;
  private final Layout after;
  private final UnaryOperator<String> nameOf;
  private final List<String> notes = new ArrayList<>();

  RolloutNotes(PlanTransition transition, UnaryOperator<String> nameOf) {
    this.transition = transition;
    this.current = transition.current();
    this.after = transition.after();
    this.nameOf = nameOf;
  }

  List<String> notes() {
    CurrentInstances instances = current.instances().in(after);
    MaxUnavailable limit = transition.options().limit();
    batches(
        "Update in place", Batches.inPlace(instances, transition.treated(Treatment.UPDATE), limit));
    batches(
        "Reinstall",
        Batches.withContents(
            instances, transition.treated(Treatment.INSTALL, Treatment.REINSTALL), limit));
    if (transition.rolls()) {
      PreviewBuilder.mention(
          notes,
          "What is removed goes before the first batch, and not in batches: %s.",
          current.layout().instances().stream()
              .filter(each -> transition.treats(each.id(), Treatment.UNINSTALL)));
    }
    consumers();
    List<String> stale =
        transition.treated(Treatment.REDEFINE).stream()
            .filter(this::staysStale)
            .map(NodeInstance::id)
            .toList();
    if (!stale.isEmpty()) {
      notes.add("Still stale after this update: %s.".formatted(WorkflowParameters.listed(stale)));
    }
    return notes;
  }

  private void batches(String what, Batches batches) {
    if (!batches.rolls()) {
      return;
    }
    List<List<NodeInstance>> all = batches.members();
    for (int index = 0; index < Math.min(all.size(), MOST_BATCHES); index++) {
      List<String> names = all.get(index).stream().map(each -> nameOf.apply(each.id())).toList();
      notes.add(
          "%s, batch %d of %d: %s."
              .formatted(what, index + 1, all.size(), WorkflowParameters.listed(names)));
    }
    if (all.size() > MOST_BATCHES) {
      notes.add("%s, batches %d to %d: the rest.".formatted(what, MOST_BATCHES + 1, all.size()));
    }
    PreviewBuilder.mention(
        notes,
        "More instances of %s will be down than max_unavailable allows: they share a container, or others are down already.",
        batches.overLimit());
  }

  private void consumers() {
    AttributeConsumers consumers = new AttributeConsumers(current, after);
    Set<String> changing =
        transition
            .changing()
            .map(NodeInstance::nodeId)
            .collect(Collectors.toCollection(LinkedHashSet::new));
    Set<String> downstream = consumers.downstreamOf(changing);
    changing.addAll(downstream);
    links(changing);
    PreviewBuilder.mention(
        notes,
        "An earlier update changed an attribute that %s took as an input. Unless it changes back, that counts as a change.",
        after.instances().stream()
            .filter(each -> transition.findingOf(each.id()).isEmpty())
            .flatMap(each -> current.layout().find(each.id()).stream())
            .filter(new AttributeConsumers(current, current.layout())::hasChanged));
    for (String nodeId : downstream) {
      List<String> staying =
          after.instancesOf(nodeId).stream()
              .map(NodeInstance::id)
              .filter(transition::staysUp)
              .toList();
      if (!staying.isEmpty()) {
        String producers =
            consumers.producersOf(nodeId).stream()
                .filter(changing::contains)
                .collect(Collectors.joining(", "));
        notes.add(
            "%s may change: it took an attribute of %s as an input. If that changes, it is %s."
                .formatted(nodeId, producers, fateOf(staying)));
      }
    }
  }

  private void links(Set<String> changing) {
    LinkInputs links = new LinkInputs(current, after);
    UpdateParameters options = transition.options();
    if (!options.has(UpdateOption.SKIP_INSTALL) && !options.has(UpdateOption.SKIP_UNINSTALL)) {
      PreviewBuilder.mention(
          notes,
          "A relationship of %s is unlinked and established again if an attribute that its establish took has changed.",
          after.instances().stream()
              .filter(each -> transition.staysUp(each.id()))
              .filter(
                  each ->
                      links.reading(each, changing).stream()
                          .anyMatch(link -> transition.staysUp(link.targetId()))));
    }
  }

  private String fateOf(List<String> instanceIds) {
    UpdateParameters options = transition.options();
    boolean inPlace = InPlaceUpdate.isPossible(after.nodeOf(after.instance(instanceIds.get(0))));
    if (options.has(UpdateOption.SKIP_REINSTALL)) {
      return inPlace ? "updated in place" : "left stale";
    }
    if (inPlace && !options.has(UpdateOption.FORCE_REINSTALL)) {
      return "updated in place";
    }
    boolean hasContents =
        after.plan().nodes().values().stream()
            .anyMatch(
                node ->
                    node.containerId()
                        .equals(Optional.of(after.instance(instanceIds.get(0)).nodeId())));
    return hasContents ? "reinstalled with its contents" : "reinstalled";
  }

  private boolean staysStale(NodeInstance instance) {
    return current.hasMadeSomething(instance.id())
        && (transition.outdates(instance) || current.pendingWork().inputsOf(instance).isPresent());
  }
}
