package dev.orrery.engine.read.replay;

import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.storage.JournalRow;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A row of the journal, read. */
public sealed interface JournalEntry {
  JournalRow row();

  /**
   * A {@link DeploymentEvent} or an {@link InstanceEvent}, for a reader that picks out one kind.
   */
  Object event();

  Instant time();

  /** The stored content that it names, but for a blueprint's files. */
  List<Digest> content();

  /** From the deployment's own stream. */
  record OfDeployment(JournalRow row, DeploymentEvent event) implements JournalEntry {
    @Override
    public List<Digest> content() {
      return event.references().content();
    }

    @Override
    public Instant time() {
      return event.at();
    }
  }

  /** From an instance's stream. */
  record OfInstance(JournalRow row, String instanceId, InstanceEvent event)
      implements JournalEntry {
    @Override
    public List<Digest> content() {
      return event instanceof InstanceEvent.InputsRecorded recorded
          ? List.of(recorded.inputs())
          : List.of();
    }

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
  static JournalEntry read(JournalRow row) {
    Optional<String> instanceId = StreamNames.instanceOf(row.stream());
    try {
      JournalEntry entry =
          instanceId.isPresent()
              ? new OfInstance(
                  row, instanceId.get(), InstanceEvent.CODEC.decode(row.type(), row.payload()))
              : new OfDeployment(row, DeploymentEvent.CODEC.decode(row.type(), row.payload()));
      // The ends of an Instant's range are in no calendar, so nothing could show them.
      if (Math.abs(entry.time().getEpochSecond()) > Duration.ofDays(100_000_000).toSeconds()) {
        throw new IllegalArgumentException("its time is out of range");
      }
      return entry;
    } catch (IllegalArgumentException e) {
      throw damaged(row, "cannot be read: " + e.getMessage(), e);
    }
  }

  /** The refusal that stops a replay at this row. */
  static Refusal damaged(JournalRow row, String problem, @Nullable Throwable cause) {
    return new Refusal(
        Refusal.Reason.DAMAGED,
        "event %d of the stream %s ('%s' at position %d) %s"
            .formatted(row.sequence(), row.stream(), row.type(), row.position(), problem),
        cause);
  }
}
