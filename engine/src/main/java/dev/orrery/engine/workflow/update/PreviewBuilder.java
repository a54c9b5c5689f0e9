package dev.orrery.engine.workflow.update;

import dev.orrery.api.update.ChangeKind;
import dev.orrery.api.update.FileChange;
import dev.orrery.api.update.InstanceChange;
import dev.orrery.api.update.InstanceChange.Treatment;
import dev.orrery.api.update.LinkChange;
import dev.orrery.api.update.UpdatePreview;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Puts a transition into the form that people and programs are shown. */
public final class PreviewBuilder {

  private final PlanTransition transition;
  private final Layout before;
  private final Layout after;

  PreviewBuilder(PlanTransition transition) {
    this.transition = transition;
    this.before = transition.current().layout();
    this.after = transition.after();
  }

  public static UpdatePreview of(
      PlanTransition transition,
      String deploymentId,
      String oldBlueprintId,
      String newBlueprintId,
      List<FileChange> files) {
    PreviewBuilder previews = new PreviewBuilder(transition);
    return new UpdatePreview(
        deploymentId,
        oldBlueprintId,
        newBlueprintId,
        previews.before.topology().inputs(),
        previews.after.topology().inputs(),
        transition.steps(),
        files,
        previews.instances(),
        previews.links(),
        previews.notes(files));
  }

  List<InstanceChange> instances() {
    Stream<NodeInstance> removed =
        before.instances().stream().filter(each -> after.find(each.id()).isEmpty());
    return Stream.concat(after.instances().stream(), removed)
        .flatMap(each -> changeOf(each).stream())
        .toList();
  }

  private Optional<InstanceChange> changeOf(NodeInstance instance) {
    String name = nameOf(instance.id());
    return transition
        .findingOf(instance.id())
        .map(
            found ->
                new InstanceChange(name, instance.nodeId(), found.treatment(), found.reason()));
  }

  private List<LinkChange> links() {
    List<LinkChange> all = links(ChangeKind.REMOVE, before, transition::unlinkedBy);
    all.addAll(links(ChangeKind.ADD, after, transition::establishedBy));
    return List.copyOf(all);
  }

  private List<LinkChange> links(
      ChangeKind kind, Layout layout, Function<NodeInstance, List<Link>> chosen) {
    List<LinkChange> changes = new ArrayList<>();
    for (NodeInstance source : layout.instances()) {
      if (!transition.treats(source.id(), Treatment.REINSTALL)) {
        for (Link link : chosen.apply(source)) {
          String type = layout.relationship(source, link).type();
          changes.add(new LinkChange(kind, source.id(), type, nameOf(link.targetId())));
        }
      }
    }
    return changes;
  }

  private String nameOf(String id) {
    return before.find(id).isPresent()
        ? id
        : after.instance(id).nodeId() + "#" + after.instance(id).index();
  }

  private List<String> notes(List<FileChange> files) {
    List<String> notes = new ArrayList<>(new RolloutNotes(transition, this::nameOf).notes());
    if (!transition.current().isInstalled()) {
      notes.add(
          "The deployment is not installed, so nothing runs. Its next install uses the new plan.");
    } else {
      mention(
          notes,
          "This update does not start %s. Run install for that.",
          after.instances().stream().filter(each -> !transition.endsUpStarted(each.id())));
    }
    String kept = "has a new default, but keeps its stored value until it is given another.";
    after.plan().inputs().keySet().stream()
        .filter(this::keepsAnOutdatedDefault)
        .forEach(name -> notes.add("The input '%s' %s".formatted(name, kept)));
    mention(
        notes,
        "Changed scripts are adopted, but that alone runs nothing again on %s. The reinstall list does.",
        files.stream()
            .filter(file -> file.kind() == ChangeKind.MODIFY)
            .flatMap(file -> file.runBy().stream())
            .flatMap(node -> after.instancesOf(node).stream())
            .filter(each -> transition.staysUp(each.id())));
    Set<String> needed = transition.neededMeanwhile();
    mention(
        notes,
        "Instances that are checked or updated in place depend on %s, whose uninstall therefore comes later.",
        after.instances().stream()
            .filter(each -> !transition.rolls() && needed.contains(each.id()))
            .filter(each -> transition.treats(each.id(), Treatment.REINSTALL)));
    mention(
        notes,
        "Drift is also checked on %s.",
        transition.examined().stream()
            .filter(
                each -> !transition.treats(each.id(), Treatment.UPDATE, Treatment.CHECK_DRIFT)));
    notes.addAll(new FallbackReinstalls(transition).notes());
    return notes;
  }

  private boolean keepsAnOutdatedDefault(String input) {
    Optional<Value> old = UpdateParameters.defaultOf(before.plan(), input);
    return old.isPresent()
        && old.equals(after.topology().inputs().get(input))
        && UpdateParameters.defaultOf(after.plan(), input)
            .filter(next -> !next.equals(old.get()))
            .isPresent();
  }

  static void mention(List<String> notes, String sentence, Stream<NodeInstance> instances) {
    List<String> nodes = instances.map(NodeInstance::nodeId).distinct().toList();
    if (!nodes.isEmpty()) {
      notes.add(sentence.replace("%s", String.join(", ", nodes)));
    }
  }
}
