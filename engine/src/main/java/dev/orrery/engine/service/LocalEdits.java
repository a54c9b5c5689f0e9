package dev.orrery.engine.service;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.InstanceEdit;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.read.functions.FunctionEnvironment;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.vault.SensitiveValueTracker;
import dev.orrery.engine.store.vault.Vault;
import dev.orrery.engine.workflow.WorkflowImplementation;
import dev.orrery.engine.workflow.operate.EditInstance;
import dev.orrery.engine.workflow.registry.WorkflowRegistry;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** Turns an edit of a node instance into an execution. */
public record LocalEdits(
    ContentStore contents, FunctionEnvironment functions, Vault vault, LocalExecutions executions) {
  /** Completes when it is stored. */
  CompletionStage<ExecutionInfo> apply(InstanceEdit edit) {
    return executions
        .pastHousekeeping(edit.deploymentId(), () -> start(edit))
        .thenCompose(started -> executions.drive(started.id()));
  }

  private CompletionStage<ExecutionInfo> start(InstanceEdit edit) {
    Secrecy secrecy = vault.of(edit.deploymentId());
    return executions.startOnce(
        ExecutionRequest.of(edit.deploymentId(), EditInstance.NAME, edit.requestedBy()),
        () ->
            List.of(
                EditInstance.parametersOf(
                    edit, Value.Dict.EMPTY, value -> secrecy.encrypt(secrecy.mark(value))),
                edit.runtimeProperties().isPresent()),
        () -> {},
        replay -> resolve(edit, replay),
        Optional.empty());
  }

  /** The execution starts only if nothing has been journaled since this replay. */
  private WorkflowRegistry.Resolved resolve(InstanceEdit edit, DeploymentReplay replay) {
    long version = replay.versionOf(edit.instanceId());
    if (edit.version().filter(known -> version > known).isPresent()) {
      throw Refusal.conflict(
          "the node instance '%s' has changed since it was read".formatted(edit.instanceId()));
    }
    // Whoever edits was shown sensitive values in clear, and may have put them anywhere.
    SensitiveValueTracker tracker = new SensitiveValueTracker(vault.of(edit.deploymentId()));
    var unused =
        tracker.reveal(
            functions.sensitiveValuesOf(contents.layout(replay.deployment().topology())));
    Value.Dict present = tracker.reveal(replay.instance(edit.instanceId()).properties());
    return new WorkflowRegistry.Resolved(
        new WorkflowImplementation(Optional.empty(), EditInstance.NAME),
        EditInstance.parametersOf(edit, present, tracker::conceal));
  }
}
