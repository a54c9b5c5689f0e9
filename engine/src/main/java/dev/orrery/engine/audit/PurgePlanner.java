package dev.orrery.engine.audit;

import dev.orrery.api.Digest;
import dev.orrery.api.Requester;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.DeploymentChange;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.journal.EventCodec;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.storage.History;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/** Finds what a deleted deployment has left in a store, beside its streams. */
public final class PurgePlanner {
  private PurgePlanner() {}

  /**
   * Content is shared by digest, so it takes only that which names the deployment's own streams.
   */
  public static DeploymentChange.Purge of(
      String id, History history, ContentStore contents, Requester by) {
    Set<String> executions = new LinkedHashSet<>();
    Set<Digest> content = new LinkedHashSet<>();
    AtomicLong version = new AtomicLong();
    history.readStream(
        StreamNames.ofDeployment(id),
        0,
        row -> {
          JournalEntry entry = JournalEntry.read(row);
          version.set(row.sequence());
          content.addAll(OwnContent.namedBy(entry, contents));
          if (entry.event() instanceof DeploymentEvent.ExecutionStarted started) {
            executions.add(started.order().executionId());
          }
        });
    if (version.get() == 0) {
      throw Deployment.missing(id);
    }
    String recorded = EventCodec.nameOf(InstanceEvent.InputsRecorded.class);
    history.readDeployment(
        StreamNames.ofDeployment(id),
        Long.MIN_VALUE,
        row -> {
          if (row.type().equals(recorded)) {
            content.addAll(JournalEntry.read(row).content());
          }
        });
    return new DeploymentChange.Purge(
        version.get(), List.copyOf(executions), List.copyOf(content), by);
  }
}
