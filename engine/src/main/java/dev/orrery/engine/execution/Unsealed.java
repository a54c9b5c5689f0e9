package dev.orrery.engine.execution;

import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.journal.EventCodec;
import dev.orrery.engine.journal.Streams;
import dev.orrery.engine.seal.Tallier;
import dev.orrery.engine.seal.Tally;
import dev.orrery.spi.storage.History;
import java.util.concurrent.atomic.AtomicLong;

/** Reads what a deployment has journaled since its last seal. */
final class Unsealed {
  private static final String SEAL = EventCodec.nameOf(DeploymentEvent.Sealed.class);

  private Unsealed() {}

  static Tally tally(History history, String deploymentId) {
    String key = Streams.ofDeployment(deploymentId);
    AtomicLong lastSeal = new AtomicLong();
    history.readStream(
        key,
        0,
        row -> {
          if (row.type().equals(SEAL)) {
            lastSeal.set(row.position());
          }
        });
    Tallier tallier = new Tallier();
    history.readDeployment(key, lastSeal.get(), tallier::add);
    return tallier.finish();
  }
}
