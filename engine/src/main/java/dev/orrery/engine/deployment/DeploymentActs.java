package dev.orrery.engine.deployment;

import dev.orrery.api.Requester;
import dev.orrery.api.audit.Act;
import dev.orrery.api.audit.Archive;
import dev.orrery.engine.store.journal.EventCodec;
import dev.orrery.spi.storage.StoredEvent;
import java.util.Optional;
import java.util.Set;

/** The acts that keep a deployment on the record, should its history be removed. */
public final class DeploymentActs {
  private static final Set<String> TYPES =
      Set.of(
          EventCodec.nameOf(DeploymentEvent.DeploymentCreated.class),
          EventCodec.nameOf(DeploymentEvent.HistoryArchived.class),
          EventCodec.nameOf(DeploymentEvent.DeploymentPurged.class));

  private DeploymentActs() {}

  public static Optional<Act> alongside(StoredEvent stored) {
    if (!TYPES.contains(stored.type())) {
      return Optional.empty();
    }
    DeploymentEvent event = DeploymentEvent.CODEC.decode(stored.type(), stored.payload());
    if (event instanceof DeploymentEvent.DeploymentPurged purged) {
      return Optional.of(of(Act.Action.PURGED, purged.deploymentId(), purged));
    }
    if (event instanceof DeploymentEvent.HistoryArchived archived) {
      Archive archive = archived.archive();
      return Optional.of(
          of(Act.Action.ARCHIVED, archived.deploymentId(), archived)
              .withDetail("%s (SHA-256 %s)".formatted(archive.file(), archive.export())));
    }
    var created = (DeploymentEvent.DeploymentCreated) event;
    return Optional.of(of(Act.Action.REGISTERED, created.deploymentId(), created));
  }

  private static Act of(Act.Action action, String id, DeploymentEvent.Requested event) {
    Requester by = new Requester(event.requestedBy(), event.reason(), Optional.empty());
    return Act.of(Act.Subject.DEPLOYMENT, action, id, by, event.at());
  }
}
