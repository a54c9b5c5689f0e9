package dev.orrery.dsl.tosca.template;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.plan.Constraint;
import dev.orrery.dsl.api.plan.Obstacle;
import dev.orrery.dsl.grammar.DefinitionOrder;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.report.MessageText;
import dev.orrery.dsl.tosca.types.ToscaType;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlNodes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Finds each requirement's target. Named targets are settled first, since they leave no choice. */
public final class RequirementMatcher {
  private static final int MOST_REASONS = 8;

  private final Map<String, EntityTemplate> nodes;
  private final DiagnosticReport report;
  private final Map<String, SortedMap<Integer, RequirementMatch>> matches = new HashMap<>();
  private final Map<List<String>, Integer> uses = new HashMap<>();
  private final List<Obstacle> obstacles = new ArrayList<>();
  private final List<NodeFilter.Pending> pending = new ArrayList<>();

  public RequirementMatcher(RequirementAssignments assignments) {
    this.nodes = assignments.nodes();
    this.report = assignments.templates().report();
    Map<String, List<Requirement>> all = new HashMap<>();
    nodes.forEach((name, node) -> all.put(name, assignments.of(node)));
    for (boolean named : new boolean[] {true, false}) {
      for (EntityTemplate node : nodes.values()) {
        List<Requirement> own = all.getOrDefault(node.name(), List.of());
        IntStream.range(0, own.size())
            .filter(index -> own.get(index).named().isPresent() == named)
            .forEach(index -> match(node, own, index));
      }
    }
    refuseCycles();
  }

  /** In written order. */
  public List<RequirementMatch> of(String node) {
    return List.copyOf(matches.getOrDefault(node, new TreeMap<>()).values());
  }

  /** The nodes that host this one, the nearest first. */
  public List<EntityTemplate> hostsOf(String node) {
    Map<String, EntityTemplate> chain = new LinkedHashMap<>();
    for (String at = node; ; ) {
      Optional<EntityTemplate> host =
          of(at).stream()
              .filter(RequirementMatch::isHosting)
              .map(RequirementMatch::target)
              .findFirst();
      if (host.isEmpty() || chain.put(host.get().name(), host.get()) != null) {
        return List.copyOf(chain.values());
      }
      at = host.get().name();
    }
  }

  public List<Obstacle> obstacles() {
    return obstacles;
  }

  /** What node filters ask of an input. */
  public List<Constraint> constraintsOn(String input) {
    return pending.stream()
        .filter(each -> each.input().equals(input))
        .map(NodeFilter.Pending::constraint)
        .toList();
  }

  /** The template is valid, and cannot be deployed. */
  public void obstruct(String name, String node, Span span, String message) {
    obstacles.add(new Obstacle(name, node, message));
    report.add(
        Diagnostic.warning(name, span, message)
            .withHint("until that changes, the template cannot be deployed"));
  }

  private void match(EntityTemplate source, List<Requirement> all, int index) {
    Requirement requirement = all.get(index);
    List<String> reasons = new ArrayList<>();
    List<String> otherTypes = new ArrayList<>();
    for (EntityTemplate candidate :
        requirement.named().map(List::of).orElseGet(() -> List.copyOf(nodes.values()))) {
      if (requirement.named().isEmpty() && candidate.name().equals(source.name())) {
        continue;
      }
      Optional<String> lackedType =
          requirement.nodeType().filter(type -> !candidate.type().is(type));
      if (requirement.named().isEmpty() && lackedType.isPresent()) {
        otherTypes.add("'%s': it is no %s".formatted(candidate.name(), lackedType.get()));
        continue;
      }
      List<NodeFilter.Pending> conditions = new ArrayList<>();
      Optional<String> objection =
          objectionTo(candidate, source, requirement)
              .or(() -> requirement.filter().objectionTo(candidate.type(), conditions::add));
      if (objection.isEmpty()) {
        String why =
            "the node_filter of '%s' has chosen '%s'".formatted(source.name(), candidate.name());
        conditions.forEach(each -> pending.add(each.because(why)));
        accept(source, all, index, candidate);
        return;
      }
      reasons.add("'%s': %s".formatted(candidate.name(), objection.get()));
    }
    // The near misses come first.
    reasons.addAll(otherTypes);
    String tried =
        reasons.isEmpty()
            ? "there is no other node"
            : String.join("; ", reasons.subList(0, Math.min(MOST_REASONS, reasons.size())))
                + (reasons.size() > MOST_REASONS
                    ? "; and %d more".formatted(reasons.size() - MOST_REASONS)
                    : "");
    obstruct(
        "unmatched-requirement",
        source.name(),
        requirement.span(),
        "no node meets the requirement '%s' of '%s' (%s)"
            .formatted(requirement.name(), source.name(), tried));
  }

  private Optional<String> objectionTo(
      EntityTemplate candidate, EntityTemplate source, Requirement requirement) {
    if (requirement.named().isPresent()) {
      // xOpera does not look at a named target's capabilities, and its users rely on that.
      lackOfCapability(candidate, source, requirement)
          .ifPresent(
              lack ->
                  report.warning(
                      "unfit-target",
                      requirement.span(),
                      "'%s' does not fit the requirement '%s': %s",
                      candidate.name(),
                      requirement.name(),
                      lack));
      return Optional.empty();

    } else if (of(source.name()).stream()
        .anyMatch(
            each ->
                each.requirement().equals(requirement.name())
                    && each.target().name().equals(candidate.name()))) {
      return Optional.of("it meets this requirement once already");
    }
    return lackOfCapability(candidate, source, requirement)
        .or(
            () ->
                Optional.of("it depends on '%s' itself".formatted(source.name()))
                    .filter(any -> dependsOn(candidate.name(), source.name())));
  }

  private Optional<String> lackOfCapability(
      EntityTemplate candidate, EntityTemplate source, Requirement requirement) {
    List<String> offered = offered(candidate, requirement);
    if (offered.isEmpty()) {
      return Optional.of(
          "it has no capability "
              + requirement.capabilityName().or(requirement::capabilityType).orElse(""));
    }
    List<Optional<String>> objections =
        offered.stream().map(name -> refusal(candidate, name, source)).toList();
    return objections.contains(Optional.<String>empty()) ? Optional.empty() : objections.get(0);
  }

  private static List<String> offered(EntityTemplate candidate, Requirement requirement) {
    return candidate.type().capabilities().entrySet().stream()
        .filter(each -> requirement.capabilityName().map(each.getKey()::equals).orElse(true))
        .filter(each -> requirement.capabilityType().map(each.getValue().type()::is).orElse(true))
        .map(Map.Entry::getKey)
        .toList();
  }

  private Optional<String> refusal(EntityTemplate candidate, String name, EntityTemplate source) {
    ToscaType.Capability capability =
        Objects.requireNonNull(candidate.type().capabilities().get(name));
    if (!capability.type().admits(source.type())) {
      return Optional.of(
          "its capability '%s' takes only %s"
              .formatted(name, MessageText.some(capability.type().admits())));
    }
    return Optional.of("its capability '%s' is used up".formatted(name))
        .filter(
            any ->
                uses.getOrDefault(List.of(candidate.name(), name), 0)
                    >= capability.occurrences().most());
  }

  private void accept(
      EntityTemplate source, List<Requirement> all, int index, EntityTemplate target) {
    Requirement requirement = all.get(index);
    List<String> offered = offered(target, requirement);
    Optional<String> capability =
        offered.stream()
            .filter(name -> refusal(target, name, source).isEmpty())
            .findFirst()
            .or(() -> offered.stream().findFirst());
    capability.ifPresent(name -> uses.merge(List.of(target.name(), name), 1, Integer::sum));
    long earlier =
        all.subList(0, index).stream()
            .filter(each -> each.name().equals(requirement.name()))
            .count();
    String key = "requirements." + requirement.name() + (earlier == 0 ? "" : "." + (earlier + 1));
    matches
        .computeIfAbsent(source.name(), any -> new TreeMap<>())
        .put(
            index,
            new RequirementMatch(
                requirement.name(),
                key,
                requirement.span(),
                target,
                capability,
                requirement.relationship(),
                requirement.relationshipTemplate()));
  }

  private boolean dependsOn(String from, String to) {
    Set<String> seen = new HashSet<>();
    Deque<String> waiting = new ArrayDeque<>(List.of(from));
    while (!waiting.isEmpty()) {
      of(waiting.pop()).stream()
          .map(each -> each.target().name())
          .filter(seen::add)
          .forEach(waiting::push);
    }
    return seen.contains(to);
  }

  /** Other parsers accept a cycle, which no workflow could run. */
  private void refuseCycles() {
    DiagnosticReport cycles = new DiagnosticReport();
    List<Yaml.Entry> entries =
        nodes.values().stream()
            .map(node -> Yaml.Entry.of(node.name(), node.span(), node.own()))
            .toList();
    if (!entries.isEmpty()) {
      DefinitionOrder.of(
          Yaml.Mapping.of(entries, entries.get(0).span()),
          entry ->
              of(entry.name()).stream()
                  .map(each -> YamlNodes.text(each.target().name(), each.span()))
                  .toList(),
          circle ->
              DefinitionOrder.cycle("nodes depend on each other", circle)
                  .withHint(circle.split(" -> ", 2)[0]),
          cycles);
    }
    for (Diagnostic each : cycles.diagnostics().all()) {
      obstruct(each.name(), each.hint().orElseThrow(), each.span().orElseThrow(), each.message());
    }
  }
}
