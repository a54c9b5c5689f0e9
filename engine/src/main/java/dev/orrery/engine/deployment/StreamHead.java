package dev.orrery.engine.deployment;

import dev.orrery.api.Digest;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.StoredEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Where a deployment's own stream stands.
 *
 * @param version the sequence number of its last event
 * @param seal the digest of its last seal
 */
public record StreamHead(long version, Optional<Digest> seal) {
  static final StreamHead EMPTY = new StreamHead(0, Optional.empty());

  /** The seal to write together with {@code event}, as the stream's next two events. */
  DeploymentEvent.Sealed sealOf(
      String deploymentId, DeploymentEvent event, Optional<Digest> executionDigest) {
    JournalRow row = rowsOf(deploymentId, List.of(event)).get(0);
    return DeploymentEvent.Sealed.of(seal, executionDigest, row, event.at());
  }

  /**
   * The rows that these would be as the stream's next events, in a write that goes on after them.
   */
  public List<JournalRow> rowsOf(String deploymentId, List<DeploymentEvent> events) {
    String stream = StreamNames.ofDeployment(deploymentId);
    List<JournalRow> rows = new ArrayList<>();
    for (DeploymentEvent event : events) {
      StoredEvent stored = DeploymentEvent.CODEC.encode(event, List.of());
      rows.add(
          new JournalRow(
              0, stream, version + rows.size() + 1, stored.type(), stored.payload(), false));
    }
    return rows;
  }

  /** Where it stands after that many events that are no seals. */
  StreamHead after(int events) {
    return new StreamHead(version + events, seal);
  }
}
