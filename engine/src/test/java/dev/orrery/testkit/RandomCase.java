package dev.orrery.testkit;

import com.typesafe.config.ConfigFactory;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.EngineFixture;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Subject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/** A topology with scripts and crashes, all drawn from one seed. */
final class RandomCase {
  /** The ids of the blueprint, and of the same without its last node. */
  static final String WHOLE = "whole";

  static final String SMALLER = "smaller";

  private static final String HEAD =
      """
      inputs: {release: {default: 0}}
      node_types:
        thing: {derived_from: cloudify.nodes.Root, properties: {release: {default: 0}}}
      node_templates:
      """;
  private static final List<String> OPERATIONS =
      List.of("create", "configure", "start", "stop", "delete", "heal", "update");
  private static final List<String> LINK_OPERATIONS =
      List.of("preconfigure", "establish", "unlink");

  private record Scripted(String who, String operation, Script script) {}

  private final Random random;
  private final StringBuilder blueprint = new StringBuilder(HEAD);
  private String smaller = "";
  private final List<Scripted> scripts = new ArrayList<>();
  private final List<List<String>> mapped = new ArrayList<>();
  private final List<Integer> depths = new ArrayList<>();

  RandomCase(long seed, int mostNodes) {
    random = new Random(new SplittableRandom(seed).nextLong());
    int nodes = 2 + random.nextInt(mostNodes - 1);
    for (int node = 0; node < nodes; node++) {
      smaller = blueprint.toString();
      addNode(node);
    }
  }

  /** Turns are taken in the order of ids, so the names must not follow the order of the nodes. */
  private static String name(int node) {
    return "mzatcq".charAt(node) + "" + node;
  }

  private void addNode(int node) {
    List<String> operations = some(OPERATIONS, 0.5);
    mapped.add(operations);
    int container = node > 0 && random.nextInt(3) == 0 ? random.nextInt(node) : -1;
    int depth = container < 0 ? 0 : depths.get(container) + 1;
    depths.add(depth);
    List<String> links = new ArrayList<>();
    for (int target = 0; target < node; target++) {
      if (target == container) {
        links.add(link(node, target, "contained_in", ""));
      } else if (random.nextInt(6) == 0 && mapped.get(target).contains("create")) {
        links.add(
            link(
                node,
                target,
                "depends_on_lifecycle_operation",
                "properties: {operation: create},"));
      }
      if (random.nextInt(node + 1) == 0) {
        links.add(link(node, target, "connected_to", ""));
      }
    }
    blueprint.append(
        """
          %s:
            type: thing
            properties: {release: %s}
            instances: {deploy: %d}
            interfaces:
              cloudify.interfaces.lifecycle: {%s}
              cloudify.interfaces.validation: {%s}
            relationships: [%s]
        """
            .formatted(
                name(node),
                random.nextBoolean() ? "{get_input: release}" : "0",
                depth > 1 ? 1 : 1 + random.nextInt(2),
                mapping(name(node), "", operations),
                mapping(name(node), "validation.", some(List.of("check_status"), 0.5)),
                String.join(", ", links)));
  }

  private String link(int source, int target, String type, String properties) {
    String who = name(source) + ">" + name(target);
    return ("{type: cloudify.relationships.%s, target: %s, %s"
            + " source_interfaces: {cloudify.interfaces.relationship_lifecycle: {%s}},"
            + " target_interfaces: {cloudify.interfaces.relationship_lifecycle: {%s}}}")
        .formatted(
            type,
            name(target),
            properties,
            mapping(who, "source.", some(LINK_OPERATIONS, 0.3)),
            mapping(who, "target.", some(LINK_OPERATIONS, 0.3)));
  }

  private String mapping(String who, String side, List<String> operations) {
    operations.forEach(operation -> scripts.add(new Scripted(who, side + operation, script())));
    return operations.stream()
        .map(
            operation ->
                operation + ": {implementation: test.op, timeout: 20, timeout_recoverable: true}")
        .collect(Collectors.joining(", "));
  }

  private List<String> some(List<String> names, double share) {
    return names.stream().filter(any -> random.nextDouble() < share).toList();
  }

  /** Counters come out the same in any order, unless a write is lost or doubled. */
  private Script script() {
    Duration duration = Duration.ofMillis(random.nextInt(3) * 700L);
    Script last = counting(Outcome.done()).taking(duration);
    return switch (random.nextInt(40)) {
      case 0 -> counting(Outcome.aborted("broken"));
      case 1 -> Script.fail();
      case 2, 3, 4 -> counting(Outcome.failed("flaky")).times(1 + random.nextInt(2)).then(last);
      case 5, 6 -> counting(Outcome.retry("wait", Duration.ofSeconds(3))).then(last);
      case 7, 8 -> counting(Outcome.done()).taking(Duration.ofMinutes(1)).then(last);
      case 9, 10, 11, 12 -> Script.doing(RandomCase::checkpointing).taking(duration);
      default -> last;
    };
  }

  private Script counting(Outcome outcome) {
    String key = random.nextBoolean() ? "a" : "b";
    return Script.doing(
        call -> {
          if (call.subject() instanceof Subject.OfRelationship link) {
            EngineFixture.raise(link.source().runtimeProperties(), key);
            EngineFixture.raise(link.target().runtimeProperties(), key);
          } else {
            EngineFixture.raise(EngineFixture.own(call), key);
          }
          return outcome;
        });
  }

  private static Outcome checkpointing(Invocation call) throws InterruptedException {
    EngineFixture.own(call).set(ValuePath.of("made", call.operation()), Value.of(true));
    if (call.subject() instanceof Subject.OfRelationship link) {
      ValuePath seen = ValuePath.of("made", call.operation());
      link.source().runtimeProperties().set(seen, Value.of(true));
      link.target().runtimeProperties().set(seen, Value.of(true));
    }
    var unused = call.commit();
    return Outcome.done();
  }

  /** The case, with nothing going wrong that its scripts do not say. */
  Simulation calm(Path folder) {
    Bundle whole = bundle(folder, WHOLE, blueprint.toString());
    // Faults would move the end of a failure's grace, and with it how far other branches get.
    Simulation simulation =
        Simulation.of(whole)
            .uploading(WHOLE, whole)
            .uploading(SMALLER, bundle(folder, SMALLER, smaller))
            .config(ConfigFactory.parseString("orrery.executions.failure-grace = 365d"))
            .config(
                ConfigFactory.parseMap(
                    Map.of("orrery.operations.concurrency", 1 + random.nextInt(6))))
            .retries(3, Duration.ofSeconds(1))
            .checkingReplay();
    for (Scripted each : scripts) {
      simulation = simulation.on(each.who(), each.operation(), each.script());
    }
    return simulation;
  }

  private static Bundle bundle(Path folder, String name, String text) {
    try {
      return EngineFixture.bundle(Files.createDirectories(folder.resolve(name)), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Adds random faults, and up to three crashes among that many writes. */
  Simulation troubled(Simulation calm, int writes) {
    Simulation simulation = calm.withRandomFaults().seed(random.nextLong());
    for (int crashes = random.nextInt(4); crashes > 0; crashes--) {
      if (scripts.isEmpty() || random.nextBoolean()) {
        simulation = simulation.crashAfterWrite(1 + random.nextInt(writes));
      } else {
        Scripted victim = scripts.get(random.nextInt(scripts.size()));
        simulation = simulation.crashDuring(victim.who(), victim.operation());
      }
    }
    return simulation;
  }

  @Override
  public String toString() {
    return blueprint.toString();
  }
}
