package dev.orrery.testkit;

import dev.orrery.api.Arguments;
import dev.orrery.api.Cancellation;
import dev.orrery.api.InstanceState;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.EngineFixture;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;

/**
 * The workflows, cancels and resumes of one case. Each is drawn when the one before it has ended.
 */
final class RandomSequence {
  /** One execution, and the write after which someone cancels it. */
  record Turn(
      String workflow, Arguments parameters, Optional<Cancellation> cancel, boolean resumed) {
    @Override
    public String toString() {
      return "%s %s%s%s"
          .formatted(
              workflow,
              parameters.typedBy(Map.of()).display(),
              cancel.map(how -> ", " + how.label()).orElse(""),
              resumed ? ", resumed" : "");
    }
  }

  private final Random random;

  RandomSequence(long seed) {
    random = new Random(new SplittableRandom(~seed).nextLong());
  }

  Turn first() {
    return turn("install", "{}");
  }

  Turn next(List<NodeInstanceInfo> instances) {
    if (instances.stream().noneMatch(each -> each.state().isLive())) {
      return first();
    }
    NodeInstanceInfo one = instances.get(random.nextInt(instances.size()));
    String filter = random.nextBoolean() ? "[]" : "['" + one.nodeId() + "']";
    boolean flag = random.nextBoolean();
    return switch (random.nextInt(14)) {
      case 0 -> turn("install", "{'node_ids': %s}".formatted(filter));
      case 1 -> turn("uninstall", "{'node_ids': %s, 'ignore_failure': %s}".formatted(filter, flag));
      case 2 -> turn("reinstall", "{'node_ids': %s, 'ignore_failure': %s}".formatted(filter, flag));
      case 3 -> turn(flag ? "restart" : "check_status", "{'node_ids': %s}".formatted(filter));
      case 4 -> turn("rollback", "{'full_rollback': %s}".formatted(flag));
      case 5, 6 ->
          turn(
              "scale",
              "{'scalable_entity_name': '%s', 'rollback_if_failed': %s}"
                  .formatted(one.nodeId(), random.nextInt(4) > 0));
      case 7, 8 ->
          turn("scale", "{'scalable_entity_name': '%s', 'delta': -1}".formatted(one.nodeId()));
      case 9 ->
          turn(
              "heal",
              one.state() == InstanceState.STARTED
                  ? "{'node_instance_id': '%s'}".formatted(one.id())
                  : "{}");
      case 10 -> turn("heal", "{'force_reinstall': %s}".formatted(flag));
      case 11 -> turn("update", "{'inputs': {'release': %d}}".formatted(random.nextInt(3)));
      default ->
          turn(
              "update",
              "{'blueprint_id': '%s'}".formatted(flag ? RandomCase.WHOLE : RandomCase.SMALLER));
    };
  }

  private Turn turn(String workflow, String parameters) {
    Cancellation[] kinds = Cancellation.values();
    return new Turn(
        workflow,
        Arguments.of((Value.Dict) EngineFixture.json(parameters)),
        Optional.of(kinds[random.nextInt(kinds.length)]).filter(any -> random.nextInt(4) == 0),
        random.nextInt(3) == 0);
  }

  /** Adds the turn's cancel, after one of that many writes. */
  Simulation interrupt(Simulation simulation, Turn turn, int writes) {
    int write = 1 + random.nextInt(writes);
    return turn.cancel().map(how -> simulation.cancelAfterWrite(write, how)).orElse(simulation);
  }
}
