package dev.orrery.engine.composition;

import dev.orrery.api.Digest;
import dev.orrery.dsl.api.RuntimeFacts;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.facts.Sections;
import dev.orrery.engine.facts.World;
import dev.orrery.engine.replay.Replay;
import dev.orrery.spi.plugin.Cursor;
import dev.orrery.spi.plugin.Mirror;
import dev.orrery.spi.plugin.Neighbour;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/** Reads other deployments, as those who use them see them. Every call may block. */
public record Producers(World world) {
  /** A producer's values at one moment. */
  record Reading(
      Replay replay,
      Layout layout,
      RuntimeFacts facts,
      Secrecy consumers,
      Map<Mirror.Section, Value.Dict> read) {
    Optional<Digest> seal() {
      return replay.deployment().chain().seal();
    }

    /** A value that the producer lacks is null. What is sensitive has the consumer's key. */
    Value valueOf(Mirror mirror) {
      Value.Dict all = read.computeIfAbsent(mirror.section(), this::evaluate);
      Value value = mirror.name().map(name -> all.get(name).orElse(Value.none())).orElse(all);
      return consumers.encrypt(consumers.mark(mirror.property(), value));
    }

    private Value.Dict evaluate(Mirror.Section section) {
      return (Value.Dict)
          consumers.mark(Replay.evaluate(layout, Sections.of(section, layout), facts).values());
    }
  }

  Neighbour find(String id) {
    return neighbour(id, world.replays().deploymentOf(id));
  }

  static Neighbour neighbour(String id, Deployment state) {
    return new Neighbour(
        state.info().filter(any -> state.exists()),
        state.busy().isEmpty(),
        new Cursor(id, state.chain().seal()));
  }

  Optional<Reading> read(String id, String consumerId) {
    Replay replay = world.replays().of(id);
    return replay
        .deployment()
        .revision()
        .filter(any -> replay.deployment().exists())
        .map(
            revision ->
                new Reading(
                    replay,
                    world.archive().layout(revision.topology()),
                    world.factsOf(replay),
                    world.vault().of(consumerId),
                    new EnumMap<>(Mirror.Section.class)));
  }
}
