package dev.orrery.app.world;

import dev.orrery.api.Cancellation;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.InstanceState;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.Refusal;
import dev.orrery.api.Resumability;
import dev.orrery.api.update.MaxUnavailable;
import dev.orrery.api.update.UpdateOption;
import dev.orrery.api.update.UpdatePreview;
import dev.orrery.api.update.UpdateRequest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Draws a sequence of workflows, failures, cancels and resumes, and has each execution judged. */
final class RandomOperator {
  static final String ID = "app";
  private static final int TURNS = 6;
  private static final List<String> OPERATIONS =
      List.of(
          "create",
          "configure",
          "start",
          "stop",
          "delete",
          "delete",
          "update",
          "check_drift",
          "check_status",
          "heal");

  /** What was asked for, and for an update what its preview said. */
  record Turn(String workflow, String parameters, Optional<UpdatePreview> preview) {
    Turn(String workflow, String parameters) {
      this(workflow, parameters, Optional.empty());
    }

    /** How many of a node's instances it may have down, if it rolls. */
    Optional<MaxUnavailable> limit() {
      return Stream.of("1", "2", "100%")
          .filter(limit -> parameters.contains(limitOf(limit)))
          .map(MaxUnavailable::parse)
          .findFirst()
          .or(() -> Optional.of(MaxUnavailable.DEFAULT).filter(any -> workflow.equals("update")));
    }

    boolean passes(String flag) {
      return parameters.contains("'" + flag + "': true");
    }
  }

  private final Random random;
  private final ModelEngine engine;
  private final WorldInvariants invariants;
  private final RandomBlueprint blueprint;
  private final Path file;
  private boolean hasSmaller;

  private RandomOperator(long seed, ModelEngine engine, Path file) {
    this.file = file;
    this.random = new Random(new SplittableRandom(seed).nextLong());
    this.engine = engine;
    this.invariants = new WorldInvariants(engine);
    this.blueprint = new RandomBlueprint(random);
  }

  /** The first breach of a rule in this seed's sequence, followed by all that led to it. */
  static Optional<String> firstBreach(long seed, Path folder) {
    try (ModelEngine engine = new ModelEngine(seed)) {
      RandomOperator operator = new RandomOperator(seed, engine, folder.resolve("blueprint.yaml"));
      operator.deploy();
      return operator
          .operate()
          .map(
              breach ->
                  "%s (seed %d)\n%s%s"
                      .formatted(
                          breach,
                          seed,
                          operator.blueprint.whole(),
                          String.join("\n", engine.world.trace)));
    }
  }

  private void deploy() {
    if (blueprint.hasProxy()) {
      for (String colour : List.of("blue", "green")) {
        engine.create(
            colour,
            RandomBlueprint.write(file, RandomBlueprint.PRODUCER),
            "{'colour': '%s'}".formatted(colour));
        engine.execute(colour, "install", "{}");
      }
    }
    if (blueprint.hasChild()) {
      engine.upload("child", RandomBlueprint.write(file, blueprint.child()));
    }

    engine.create(ID, RandomBlueprint.write(file, blueprint.whole()), "{}");
    invariants.readInstances();
  }

  private Optional<String> operate() {
    for (int turn = 0; turn < TURNS; turn++) {
      engine.world.begin();
      drawFaults();
      Optional<String> breach = play(next(), random.nextInt(4) == 0);
      if (breach.isPresent()) {
        return breach;
      }
    }
    engine.world.begin();
    return play(new Turn("uninstall", "{}"), false).or(invariants::afterLastUninstall);
  }

  private void drawFaults() {
    for (int faults = random.nextInt(5); faults > 0; faults--) {
      engine.world.fail(
          oneOf(List.of("n0", "n0", "n1", "n1", "n2", "n3", "inner")),
          oneOf(OPERATIONS),
          random.nextBoolean() ? 1 : Integer.MAX_VALUE);
    }
    if (!engine.world.all().isEmpty() && random.nextInt(6) == 0) {
      oneOf(new ArrayList<>(engine.world.all())).drifted = true;
    }
  }

  private Turn next() {
    List<NodeInstanceInfo> instances =
        invariants.instancesOf(ID).stream().filter(each -> each.nodeId().startsWith("n")).toList();
    if (instances.stream().noneMatch(each -> each.state().isLive())) {
      return new Turn("install", "{}");
    }
    NodeInstanceInfo one = oneOf(instances);
    String ignoring = random.nextInt(6) == 0 ? "'ignore_failure': true" : "";
    String scaled = "'scalable_entity_name': '%s'".formatted(one.nodeId());
    return switch (random.nextInt(14)) {
      case 0, 1, 2 -> new Turn("install", "{}");
      case 3 -> new Turn("uninstall", map(ignoring));
      case 4 -> new Turn("reinstall", map(ignoring, drawLimit()));
      case 5 -> new Turn("rollback", map("'full_rollback': " + (random.nextInt(4) == 0)));
      case 6 -> new Turn("scale", map(scaled, "'rollback_if_failed': " + (random.nextInt(4) > 0)));
      case 7 -> new Turn("scale", map(scaled, "'delta': -1", ignoring));
      case 8 -> new Turn("heal", map("'node_instance_id': '%s'".formatted(one.id()), ignoring));
      case 9 -> new Turn("heal", map("'force_reinstall': " + (random.nextInt(3) == 0)));
      default -> update();
    };
  }

  private String drawLimit() {
    return random.nextBoolean() ? "" : limitOf(oneOf(List.of("1", "2", "100%")));
  }

  private static String limitOf(String limit) {
    return "'max_unavailable': '%s'".formatted(limit);
  }

  private Turn update() {
    String inputs =
        oneOf(
            List.of(
                "{}",
                "{'a': 'a%d'}".formatted(random.nextInt(4)),
                "{'b': 'b%d'}".formatted(random.nextInt(3)),
                "{'a': 'a%d', 'b': 'b%<d'}".formatted(random.nextInt(3)),
                "{'site': '%s'}".formatted(oneOf(List.of("blue", "green")))));
    String target = random.nextInt(4) == 0 ? smaller() : ID;
    boolean skipping = random.nextInt(6) == 0;
    UpdateRequest plain =
        UpdateRequest.of(ID, ModelEngine.USER)
            .withBlueprintId(target)
            .withInputs(ModelEngine.arguments(inputs));
    UpdateRequest request = skipping ? plain.withOptions(UpdateOption.SKIP_REINSTALL) : plain;
    return new Turn(
        "update",
        map(
            "'blueprint_id': '%s'".formatted(target),
            "'inputs': " + inputs,
            drawLimit(),
            "'rollback_on_failure': " + (random.nextInt(3) == 0),
            "'skip_reinstall': " + skipping),
        Optional.of(engine.await(orrery -> orrery.deployments().previewUpdate(request)).value()));
  }

  /** Compiling takes long, and most sequences never need it. */
  private String smaller() {
    if (!hasSmaller) {
      engine.upload("smaller", RandomBlueprint.write(file, blueprint.withoutLastNode()));
      hasSmaller = true;
    }
    return "smaller";
  }

  private Optional<String> play(Turn turn, boolean cancelled) {
    invariants.before();
    note(turn.workflow() + " " + turn.parameters());
    String id;
    try {
      id = engine.start(ID, turn.workflow(), turn.parameters());
    } catch (Refusal refusal) {
      note("  refused: " + refusal.getMessage());
      return Optional.empty();
    }
    ExecutionInfo ended = cancelled ? cancel(id) : engine.finish(id);
    Optional<String> breach = judge(turn, ended);
    if (breach.isPresent()
        || ended.status() == ExecutionStatus.TERMINATED
        || random.nextInt(3) > 0
        || engine.await(orrery -> orrery.executions().resumability(id))
            == Resumability.IMPOSSIBLE) {
      return breach;
    }
    if (random.nextBoolean()) {
      engine.world.clearFaults();
    }
    note("resume");
    engine.await(orrery -> orrery.executions().resume(id, true, ModelEngine.USER));
    return judge(turn, engine.finish(id));
  }

  private ExecutionInfo cancel(String id) {
    Cancellation how = oneOf(List.of(Cancellation.values()));
    engine.runFor(random.nextInt(25));
    note("  " + how.label());
    // One that has ended meanwhile is refused.
    engine.await(
        orrery ->
            orrery.executions().cancel(id, how, ModelEngine.USER).handle((asked, late) -> true));
    ExecutionInfo ended = engine.finish(id);
    if (how == Cancellation.KILL) {
      engine.world.killed(
          invariants.readInstances().values().stream()
              .filter(each -> each.state() == InstanceState.CREATING)
              .map(NodeInstanceInfo::id)
              .collect(Collectors.toSet()));
    }
    return ended;
  }

  private Optional<String> judge(Turn turn, ExecutionInfo ended) {
    note(
        "  %s %s %s"
            .formatted(
                ended.status().label(),
                ended.error().orElse(""),
                invariants.readInstances().values().stream()
                    .map(each -> each.id() + "=" + each.state().label())
                    .toList()));
    return invariants.after(turn, ended);
  }

  private void note(String line) {
    engine.world.trace.add(line);
  }

  private <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static String map(String... entries) {
    return Stream.of(entries)
        .filter(each -> !each.isEmpty())
        .collect(Collectors.joining(", ", "{", "}"));
  }
}
