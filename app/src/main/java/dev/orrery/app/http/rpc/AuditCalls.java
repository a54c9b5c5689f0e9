package dev.orrery.app.http.rpc;

import dev.orrery.api.Digest;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.Orrery;
import dev.orrery.api.audit.Audit;
import dev.orrery.api.audit.AuditEvent;
import dev.orrery.api.audit.Difference;
import dev.orrery.api.audit.EventFilter;
import dev.orrery.api.audit.Moment;
import dev.orrery.api.audit.PropertyWrite;
import dev.orrery.api.audit.Snapshot;
import dev.orrery.api.audit.Timeline;
import dev.orrery.api.audit.Verification;
import dev.orrery.app.support.Futures;
import dev.orrery.dsl.api.value.ValuePath;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/**
 * An audit's questions, answered by the server. They are for a viewer, who may not read the plans
 * and files that a replay of their own would need.
 */
interface AuditCalls {
  CompletionStage<Void> events(
      String deploymentId, EventFilter filter, Consumer<AuditEvent> reader);

  CompletionStage<Snapshot> state(String deploymentId, Moment moment);

  CompletionStage<List<Difference>> diff(String deploymentId, Moment from, Moment to);

  CompletionStage<Void> why(
      String deploymentId, String instance, ValuePath property, Consumer<PropertyWrite> reader);

  CompletionStage<Verification> verify(String deploymentId);

  CompletionStage<Verification> verify(String deploymentId, Digest expected);

  CompletionStage<List<ExecutionInfo>> executions(String deploymentId);

  CompletionStage<Timeline> timeline(String deploymentId, String executionId);

  /** Its calls block. */
  record Local(Orrery engine) implements AuditCalls {
    @Override
    public CompletionStage<Void> events(
        String deploymentId, EventFilter filter, Consumer<AuditEvent> reader) {
      return audit(deploymentId).thenAccept(audit -> audit.events(filter, reader));
    }

    @Override
    public CompletionStage<Snapshot> state(String deploymentId, Moment moment) {
      return audit(deploymentId).thenApply(audit -> audit.state(moment));
    }

    @Override
    public CompletionStage<List<Difference>> diff(String deploymentId, Moment from, Moment to) {
      return audit(deploymentId).thenApply(audit -> audit.diff(from, to));
    }

    @Override
    public CompletionStage<Void> why(
        String deploymentId, String instance, ValuePath property, Consumer<PropertyWrite> reader) {
      return audit(deploymentId).thenAccept(audit -> audit.why(instance, property, reader));
    }

    @Override
    public CompletionStage<Verification> verify(String deploymentId) {
      return audit(deploymentId).thenApply(audit -> audit.verify(Optional.empty()));
    }

    @Override
    public CompletionStage<Verification> verify(String deploymentId, Digest expected) {
      return audit(deploymentId).thenApply(audit -> audit.verify(Optional.of(expected)));
    }

    @Override
    public CompletionStage<List<ExecutionInfo>> executions(String deploymentId) {
      return audit(deploymentId).thenApply(Audit::executions);
    }

    @Override
    public CompletionStage<Timeline> timeline(String deploymentId, String executionId) {
      return audit(deploymentId).thenApply(audit -> audit.timeline(executionId));
    }

    /** Complete already, so that the replay takes this thread and none of the engine's. */
    private CompletionStage<Audit> audit(String deploymentId) {
      return CompletableFuture.completedStage(Futures.await(engine.audit(deploymentId)));
    }
  }
}
