package dev.orrery.engine.deployment;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.Label;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A change to a deployment's labels and display name. It holds only the difference, so that one
 * made at the same time by someone else is kept.
 */
public record LabelChange(Optional<String> displayName, List<Label> removed, List<Label> added) {
  public static final LabelChange NONE = new LabelChange(Optional.empty(), List.of(), List.of());

  /** The change that leaves the deployment with just these labels. */
  public static LabelChange to(DeploymentInfo from, String displayName, Collection<Label> labels) {
    return new LabelChange(
        Optional.of(displayName).filter(name -> !name.equals(from.displayName())),
        from.labels().stream().filter(each -> !labels.contains(each)).toList(),
        labels.stream()
            .filter(each -> !from.labels().contains(each))
            .distinct()
            .sorted(Comparator.comparing(Label::key).thenComparing(Label::value))
            .toList());
  }

  public DeploymentInfo applyTo(DeploymentInfo was) {
    Set<Label> labels = new LinkedHashSet<>(was.labels());
    removed.forEach(labels::remove);
    labels.addAll(added);
    return new DeploymentInfo(
        was.id(),
        was.blueprintId(),
        displayName.orElse(was.displayName()),
        List.copyOf(labels),
        was.state(),
        was.createdBy(),
        was.createdAt(),
        was.updatedAt());
  }

  public String describe() {
    return Stream.of(
            displayName.stream().map(name -> "named '" + name + "'"),
            removed.stream().map(label -> "no longer labelled " + label),
            added.stream().map(label -> "labelled " + label))
        .flatMap(each -> each)
        .collect(Collectors.joining(", "));
  }
}
