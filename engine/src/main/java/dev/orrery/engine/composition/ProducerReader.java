package dev.orrery.engine.composition;

import dev.orrery.api.Digest;
import dev.orrery.dsl.api.RuntimeFacts;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.read.functions.ExposedValues;
import dev.orrery.engine.read.functions.FunctionEnvironment;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.StateLoader;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.vault.Vault;
import dev.orrery.spi.plugin.Cursor;
import dev.orrery.spi.plugin.Mirror;
import dev.orrery.spi.plugin.Neighbour;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/** Reads other deployments, as those who use them see them. Every call may block. */
public record ProducerReader(
    StateLoader stateLoader, ContentStore contents, FunctionEnvironment functions, Vault vault) {
  /** A producer's values at one moment. */
  record Reading(
      DeploymentReplay replay,
      Layout layout,
      RuntimeFacts facts,
      Secrecy consumers,
      Map<Mirror.Section, Value.Dict> read) {
    Optional<Digest> seal() {
      return replay.deployment().head().seal();
    }

    /** A value that the producer lacks is null. What is sensitive has the consumer's key. */
    Value valueOf(Mirror mirror) {
      Value.Dict all = read.computeIfAbsent(mirror.section(), this::evaluate);
      Value value = mirror.name().map(name -> all.get(name).orElse(Value.none())).orElse(all);
      return consumers.encrypt(consumers.mark(mirror.property(), value));
    }

    private Value.Dict evaluate(Mirror.Section section) {
      return (Value.Dict)
          consumers.mark(
              DeploymentReplay.evaluate(layout, ExposedValues.of(section, layout), facts).values());
    }
  }

  Neighbour find(String id) {
    return neighbour(id, stateLoader.deploymentOf(id));
  }

  static Neighbour neighbour(String id, Deployment state) {
    return new Neighbour(
        state.info().filter(any -> state.exists()),
        state.busy().isEmpty(),
        new Cursor(id, state.head().seal()));
  }

  Optional<Reading> read(String id, String consumerId) {
    DeploymentReplay replay = stateLoader.of(id);
    if (!replay.deployment().exists()) {
      return Optional.empty();
    }
    Layout layout = contents.layout(replay.deployment().topology());
    return Optional.of(
        new Reading(
            replay,
            layout,
            functions.factsOf(replay),
            vault.of(consumerId),
            new EnumMap<>(Mirror.Section.class)));
  }
}
