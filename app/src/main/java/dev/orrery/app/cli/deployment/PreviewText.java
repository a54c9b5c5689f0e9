package dev.orrery.app.cli.deployment;

import dev.orrery.api.update.ChangeKind;
import dev.orrery.api.update.InstanceChange;
import dev.orrery.api.update.InstanceChange.Treatment;
import dev.orrery.api.update.LinkChange;
import dev.orrery.api.update.PlanChange;
import dev.orrery.api.update.UpdatePreview;
import dev.orrery.app.terminal.PrintableText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** An update's preview, for people: what changes in the plan, then what that does to instances. */
final class PreviewText {

  private static final int MOST_NAMES = 3;
  private static final int MOST_LINKS = 20;

  private final UpdatePreview preview;

  private final List<String> lines = new ArrayList<>();

  private PreviewText(UpdatePreview preview) {
    this.preview = preview;
  }

  static String of(UpdatePreview preview) {
    PreviewText text = new PreviewText(preview);
    text.write();
    return text.lines.stream().map(PrintableText::line).collect(Collectors.joining("\n"));
  }

  private void write() {
    String moving =
        preview.oldBlueprintId().equals(preview.newBlueprintId())
            ? ""
            : ", from blueprint %s to %s"
                .formatted(preview.oldBlueprintId(), preview.newBlueprintId());
    lines.add(
        (preview.changesNothing() ? "No changes to " : "Changes to ")
            + preview.deploymentId()
            + moving
            + (preview.changesNothing() ? "." : ":"));
    section("Plan", steps());
    section(
        "Files",
        preview.files().stream()
            .map(file -> ValueLines.signOf(file.kind()) + " " + file.path())
            .toList());
    section("Instances", instances());
    section("Relationships", links());
    section("Notes", preview.notes());
    if (!preview.changesNothing()) {
      lines.addAll(List.of("", summary()));
    }
  }

  private void section(String title, List<String> body) {
    if (!body.isEmpty()) {
      lines.addAll(List.of("", title));
      body.forEach(line -> lines.add("  " + line));
    }
  }

  /** A node's steps follow one another, its own first. */
  private List<String> steps() {
    List<String> body = new ArrayList<>();
    Optional<String> open = Optional.empty();
    for (PlanChange step : preview.steps()) {
      boolean inside = step.nodeId().isPresent() && step.entity() != PlanChange.Entity.NODE;
      if (inside && !step.nodeId().equals(open)) {
        body.add("~ node " + step.nodeId().orElseThrow());
      }
      open = step.nodeId();
      ValueLines.of(step).forEach(line -> body.add(inside ? ValueLines.INDENT + line : line));
    }
    return body;
  }

  /** Instances of one node that fare alike share a line. */
  private List<String> instances() {
    Map<InstanceChange, List<String>> alike = new LinkedHashMap<>();
    for (InstanceChange each : preview.instances()) {
      var change = new InstanceChange("", each.nodeId(), each.treatment(), each.reason());
      alike.computeIfAbsent(change, any -> new ArrayList<>()).add(each.instance());
    }
    int width = alike.values().stream().mapToInt(names -> some(names).length()).max().orElse(1);
    List<String> body = new ArrayList<>();
    String line = "%3s %-9s  %-" + width + "s  %s";
    alike.forEach(
        (change, names) -> {
          var how = change.treatment();
          body.add(line.formatted(signOf(how), verbOf(how), some(names), change.reason()));
        });
    return body;
  }

  private List<String> links() {
    List<String> body = new ArrayList<>();
    for (LinkChange link : preview.links().stream().limit(MOST_LINKS).toList()) {
      body.add(
          "%3s %-9s  %s -> %s (%s)"
              .formatted(
                  ValueLines.signOf(link.kind()),
                  link.kind() == ChangeKind.ADD ? "establish" : "unlink",
                  link.source(),
                  link.target(),
                  link.type().replaceFirst("^cloudify\\.relationships\\.", "")));
    }
    if (preview.links().size() > MOST_LINKS) {
      body.add(
          "    and %d more; --json lists them all".formatted(preview.links().size() - MOST_LINKS));
    }
    return body;
  }

  private String summary() {
    Map<Treatment, Long> counts =
        preview.instances().stream()
            .collect(
                Collectors.groupingBy(
                    InstanceChange::treatment, TreeMap::new, Collectors.counting()));
    return counts.isEmpty()
        ? "No instance is added, changed or removed."
        : counts.entrySet().stream()
            .map(count -> count.getValue() + " to " + verbOf(count.getKey()))
            .collect(Collectors.joining(", ", "Instances: ", "."));
  }

  private static String some(List<String> names) {
    return names.size() <= MOST_NAMES
        ? String.join(", ", names)
        : "%s and %d more".formatted(names.get(0), names.size() - 1);
  }

  private static String verbOf(Treatment treatment) {
    return treatment == Treatment.CHECK_DRIFT ? "check" : treatment.label();
  }

  private static String signOf(Treatment treatment) {
    return switch (treatment) {
      case INSTALL, ADD -> "+";
      case UPDATE, REDEFINE -> "~";
      case CHECK_DRIFT -> "?";
      case REINSTALL -> "-/+";
      case UNINSTALL, FORGET -> "-";
    };
  }
}
