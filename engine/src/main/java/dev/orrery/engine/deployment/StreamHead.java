package dev.orrery.engine.deployment;

import dev.orrery.api.Digest;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.StoredEvent;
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
    StoredEvent stored = DeploymentEvent.CODEC.encode(event, List.of());
    String stream = StreamNames.ofDeployment(deploymentId);
    JournalRow row = new JournalRow(0, stream, version + 1, stored.type(), stored.payload(), false);
    return DeploymentEvent.Sealed.of(seal, executionDigest, row, event.at());
  }
}
