package dev.orrery.engine.replay;

import dev.orrery.api.Refusal;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.instance.InstanceEvent;
import dev.orrery.engine.journal.Streams;
import dev.orrery.spi.storage.JournalRow;
import java.time.Instant;
import java.util.Optional;

/** A row of the journal, read. */
public sealed interface Entry {
  JournalRow row();

  Instant time();

  /** From the deployment's own stream. */
  record OfDeployment(JournalRow row, DeploymentEvent event) implements Entry {
    @Override
    public Instant time() {
      return event.at();
    }
  }

  /** From an instance's stream. */
  record OfInstance(JournalRow row, String instanceId, InstanceEvent event) implements Entry {
    @Override
    public Instant time() {
      return event.at();
    }
  }

  /**
   * Reads a row.
   *
   * @throws Refusal naming the row, if it cannot be read. A row is never skipped
   */
  static Entry read(JournalRow row) {
    Optional<String> instanceId = Streams.instanceOf(row.stream());
    try {
      return instanceId.isPresent()
          ? new OfInstance(
              row, instanceId.get(), InstanceEvent.CODEC.decode(row.type(), row.payload()))
          : new OfDeployment(row, DeploymentEvent.CODEC.decode(row.type(), row.payload()));
    } catch (IllegalArgumentException e) {
      throw damaged(row, "cannot be read: " + e.getMessage(), e);
    }
  }

  /** The refusal that stops a replay at this row. */
  static Refusal damaged(JournalRow row, String problem, RuntimeException cause) {
    return new Refusal(
        Refusal.Reason.DAMAGED,
        "event %d of the stream %s ('%s' at position %d) %s"
            .formatted(row.sequence(), row.stream(), row.type(), row.position(), problem),
        cause);
  }
}
