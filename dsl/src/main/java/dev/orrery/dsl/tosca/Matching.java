package dev.orrery.dsl.tosca;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.plan.Constraint;
import dev.orrery.dsl.api.plan.Obstacle;
import dev.orrery.dsl.grammar.DependencyOrder;
import dev.orrery.dsl.report.Report;
import dev.orrery.dsl.report.Words;
import dev.orrery.dsl.yaml.Yaml;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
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
final class Matching {
  private static final int MOST_REASONS = 8;

  private final Map<String, Template> nodes;
  private final Mistakes mistakes;
  private final Map<String, SortedMap<Integer, Match>> matches = new HashMap<>();
  private final Map<List<String>, Integer> uses = new HashMap<>();
  private final List<Obstacle> obstacles = new ArrayList<>();
  private final List<NodeFilter.Pending> pending = new ArrayList<>();

  Matching(Needs needs) {
    this.nodes = needs.nodes();
    this.mistakes = needs.templates().mistakes();
    Map<String, List<Need>> all = new HashMap<>();
    nodes.forEach((name, node) -> all.put(name, needs.of(node)));
    for (boolean named : new boolean[] {true, false}) {
      for (Template node : nodes.values()) {
        List<Need> own = all.getOrDefault(node.name(), List.of());
        IntStream.range(0, own.size())
            .filter(index -> own.get(index).named().isPresent() == named)
            .forEach(index -> match(node, own, index));
      }
    }
    refuseCycles();
  }

  /** In written order. */
  List<Match> of(String node) {
    return List.copyOf(matches.getOrDefault(node, new TreeMap<>()).values());
  }

  /** The nodes that host this one, the nearest first. */
  List<Template> hostsOf(String node) {
    Map<String, Template> chain = new LinkedHashMap<>();
    for (String at = node; ; ) {
      Optional<Template> host =
          of(at).stream().filter(Match::isHosting).map(Match::target).findFirst();
      if (host.isEmpty() || chain.put(host.get().name(), host.get()) != null) {
        return List.copyOf(chain.values());
      }
      at = host.get().name();
    }
  }

  List<Obstacle> obstacles() {
    return obstacles;
  }

  /** What node filters ask of an input. */
  List<Constraint> constraintsOn(String input) {
    return pending.stream()
        .filter(each -> each.input().equals(input))
        .map(NodeFilter.Pending::constraint)
        .toList();
  }

  /** The template is valid, and cannot be deployed. */
  void obstruct(String name, String node, Span span, String message) {
    obstacles.add(new Obstacle(name, node, message));
    mistakes
        .report()
        .add(
            Diagnostic.warning(name, span, message)
                .withHint("until that changes, the template cannot be deployed"));
  }

  private void match(Template source, List<Need> needs, int index) {
    Need need = needs.get(index);
    List<String> reasons = new ArrayList<>();
    for (Template candidate :
        need.named().map(List::of).orElseGet(() -> List.copyOf(nodes.values()))) {
      if (need.named().isEmpty() && candidate.name().equals(source.name())) {
        continue;
      }
      List<NodeFilter.Pending> conditions = new ArrayList<>();
      Optional<String> objection =
          objectionTo(candidate, source, need)
              .or(() -> need.filter().objectionTo(candidate.type(), conditions::add));
      if (objection.isEmpty()) {
        String why =
            "the node_filter of '%s' has chosen '%s'".formatted(source.name(), candidate.name());
        conditions.forEach(
            each ->
                pending.add(
                    new NodeFilter.Pending(
                        each.input(),
                        new Constraint(
                            each.constraint().operator(),
                            each.constraint().argument(),
                            Optional.of(why)))));
        accept(source, needs, index, candidate);
        return;
      }
      reasons.add("'%s': %s".formatted(candidate.name(), objection.get()));
    }
    reasons.sort(Comparator.comparing(reason -> reason.contains("': it is no ")));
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
        need.span(),
        "no node meets the requirement '%s' of '%s' (%s)"
            .formatted(need.name(), source.name(), tried));
  }

  private Optional<String> objectionTo(Template candidate, Template source, Need need) {
    if (need.named().isPresent()) {
      // xOpera does not look at a named target's capabilities, and its users rely on that.
      lackOfCapability(candidate, source, need)
          .ifPresent(
              lack ->
                  mistakes.warning(
                      "unfit-target",
                      need.span(),
                      "'%s' does not fit the requirement '%s': %s",
                      candidate.name(),
                      need.name(),
                      lack));
      return Optional.empty();
    } else if (need.nodeType().filter(type -> !candidate.type().is(type)).isPresent()) {
      return Optional.of("it is no " + need.nodeType().get());
    } else if (of(source.name()).stream()
        .anyMatch(
            each ->
                each.requirement().equals(need.name())
                    && each.target().name().equals(candidate.name()))) {
      return Optional.of("it meets this requirement once already");
    }
    return lackOfCapability(candidate, source, need)
        .or(
            () ->
                Optional.of("it depends on '%s' itself".formatted(source.name()))
                    .filter(any -> dependsOn(candidate.name(), source.name())));
  }

  private Optional<String> lackOfCapability(Template candidate, Template source, Need need) {
    List<String> offered = offered(candidate, need);
    if (offered.isEmpty()) {
      return Optional.of(
          "it has no capability " + need.capabilityName().or(need::capabilityType).orElse(""));
    }
    List<Optional<String>> objections =
        offered.stream().map(name -> refusal(candidate, name, source)).toList();
    return objections.contains(Optional.<String>empty()) ? Optional.empty() : objections.get(0);
  }

  private static List<String> offered(Template candidate, Need need) {
    return candidate.type().capabilities().entrySet().stream()
        .filter(each -> need.capabilityName().map(each.getKey()::equals).orElse(true))
        .filter(each -> need.capabilityType().map(each.getValue().type()::is).orElse(true))
        .map(Map.Entry::getKey)
        .toList();
  }

  private Optional<String> refusal(Template candidate, String name, Template source) {
    Type.Capability capability = Objects.requireNonNull(candidate.type().capabilities().get(name));
    if (!capability.type().admits(source.type())) {
      return Optional.of(
          "its capability '%s' takes only %s"
              .formatted(name, Words.some(capability.type().admits())));
    }
    return Optional.of("its capability '%s' is used up".formatted(name))
        .filter(
            any ->
                uses.getOrDefault(List.of(candidate.name(), name), 0)
                    >= capability.occurrences().most());
  }

  private void accept(Template source, List<Need> needs, int index, Template target) {
    Need need = needs.get(index);
    List<String> offered = offered(target, need);
    Optional<String> capability =
        offered.stream()
            .filter(name -> refusal(target, name, source).isEmpty())
            .findFirst()
            .or(() -> offered.stream().findFirst());
    capability.ifPresent(name -> uses.merge(List.of(target.name(), name), 1, Integer::sum));
    long earlier =
        needs.subList(0, index).stream().filter(each -> each.name().equals(need.name())).count();
    String key = "requirements." + need.name() + (earlier == 0 ? "" : "." + (earlier + 1));
    matches
        .computeIfAbsent(source.name(), any -> new TreeMap<>())
        .put(
            index,
            new Match(
                need.name(),
                key,
                need.span(),
                target,
                capability,
                need.relationship(),
                need.relationshipTemplate()));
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
    Report cycles = new Report();
    List<Yaml.Entry> entries =
        nodes.values().stream()
            .map(node -> Yaml.Entry.of(node.name(), node.span(), node.own()))
            .toList();
    if (!entries.isEmpty()) {
      DependencyOrder.of(
          Yaml.Mapping.of(entries, entries.get(0).span()),
          entry ->
              of(entry.name()).stream()
                  .map(each -> Nodes.text(each.target().name(), each.span()))
                  .toList(),
          circle ->
              DependencyOrder.cycle("nodes depend on each other", circle)
                  .withHint(circle.split(" -> ", 2)[0]),
          cycles);
    }
    cycles
        .diagnostics()
        .all()
        .forEach(
            each ->
                obstruct(
                    each.name(),
                    each.hint().orElseThrow(),
                    each.span().orElseThrow(),
                    each.message()));
  }
}
