package dev.orrery.engine;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.InstanceEdit;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.facts.World;
import dev.orrery.engine.replay.Replay;
import dev.orrery.engine.vault.Exposure;
import dev.orrery.engine.workflow.Implementation;
import dev.orrery.engine.workflow.Workflows;
import dev.orrery.engine.workflow.operate.EditInstance;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** Turns an edit of a node instance into an execution. */
record LocalEdits(World world, LocalExecutions executions) {
  /** Completes when it is stored. */
  CompletionStage<ExecutionInfo> apply(InstanceEdit edit) {
    return executions
        .start(
            ExecutionRequest.of(edit.deploymentId(), EditInstance.NAME, edit.requestedBy()),
            replay -> resolve(edit, replay))
        .thenCompose(started -> executions.drive(started.id()));
  }

  /** The execution starts only if nothing has been journaled since this replay. */
  private Workflows.Resolved resolve(InstanceEdit edit, Replay replay) {
    long version = replay.versionOf(edit.instanceId());
    if (edit.version().filter(known -> version > known).isPresent()) {
      throw new Refusal(
          Refusal.Reason.CONFLICT,
          "the node instance '%s' has changed since it was read".formatted(edit.instanceId()));
    }
    // Whoever edits was shown sensitive values in clear, and may have put them anywhere.
    Exposure exposure = new Exposure(world.vault().of(edit.deploymentId()));
    var unused =
        exposure.reveal(
            world.sensitiveValuesOf(world.archive().layout(replay.deployment().topology())));
    Value.Dict present = exposure.reveal(replay.instance(edit.instanceId()).properties());
    return new Workflows.Resolved(
        new Implementation(Optional.empty(), EditInstance.NAME),
        EditInstance.parametersOf(edit, present, exposure::conceal));
  }
}
