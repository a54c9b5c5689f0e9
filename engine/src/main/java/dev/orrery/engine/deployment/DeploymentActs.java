package dev.orrery.engine.deployment;

import dev.orrery.api.Requester;
import dev.orrery.api.audit.Act;
import dev.orrery.api.audit.Archive;
import dev.orrery.engine.store.journal.EventCodec;
import dev.orrery.spi.storage.Listing;
import dev.orrery.spi.storage.StoredEvent;
import java.util.ArrayList;
import java.util.List;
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

  public static List<Act> alongside(StoredEvent stored) {
    if (!TYPES.contains(stored.type())) {
      return List.of();
    }
    DeploymentEvent event = DeploymentEvent.CODEC.decode(stored.type(), stored.payload());
    if (event instanceof DeploymentEvent.DeploymentPurged purged) {
      return List.of(of(Act.Action.PURGED, purged.deploymentId(), purged));
    }
    if (event instanceof DeploymentEvent.HistoryArchived archived) {
      Archive archive = archived.archive();
      return List.of(
          of(Act.Action.ARCHIVED, archived.deploymentId(), archived)
              .withDetail("%s (SHA-256 %s)".formatted(archive.file(), archive.export())));
    }
    var created = (DeploymentEvent.DeploymentCreated) event;
    List<Act> acts =
        new ArrayList<>(List.of(of(Act.Action.REGISTERED, created.deploymentId(), created)));
    for (Listing listing : stored.listings()) {
      if (listing instanceof Listing.AddDocument add
          && add.document().kind().equals(Act.Subject.SCHEDULE.label())) {
        acts.add(
            of(Act.Subject.SCHEDULE, Act.Action.CREATED, add.document().id(), created)
                .in(created.deploymentId())
                .withDetail("from default_schedules"));
      }
    }
    return acts;
  }

  private static Act of(Act.Action action, String id, DeploymentEvent.Requested event) {
    return of(Act.Subject.DEPLOYMENT, action, id, event);
  }

  private static Act of(
      Act.Subject subject, Act.Action action, String id, DeploymentEvent.Requested event) {
    Requester by = new Requester(event.requestedBy(), event.reason(), Optional.empty());
    return Act.of(subject, action, id, by, event.at());
  }
}
