package dev.orrery.server.rpc;

import dev.orrery.api.DeploymentRequest;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.InstanceEdit;
import dev.orrery.api.update.UpdateRequest;
import dev.orrery.rest.access.AuthenticatedUser;

/** The parameters that say who asked. Each names the logged-in user, whatever the client sent. */
record CallerParameters(AuthenticatedUser who) {
  RpcParameter<String> name() {
    return RpcParameter.sentAs(String.class).map(claimed -> who.name());
  }

  RpcParameter<DeploymentRequest> deployment() {
    return RpcParameter.sentAs(DeploymentRequest.class)
        .map(sent -> sent.withRequestedBy(who.name()));
  }

  RpcParameter<ExecutionRequest> execution() {
    return RpcParameter.sentAs(ExecutionRequest.class).map(this::own);
  }

  RpcParameter<UpdateRequest> update() {
    return RpcParameter.sentAs(UpdateRequest.class).map(sent -> sent.withRequestedBy(who.name()));
  }

  RpcParameter<InstanceEdit> edit() {
    return RpcParameter.sentAs(InstanceEdit.class).map(sent -> sent.withRequestedBy(who.name()));
  }

  /** It drops the cause, since only the engine says that one execution is a part of another. */
  private ExecutionRequest own(ExecutionRequest sent) {
    ExecutionRequest own =
        ExecutionRequest.of(sent.deploymentId(), sent.workflowId(), who.name())
            .withParameters(sent.parameters())
            .withCustomParameters(sent.allowCustomParameters())
            .withQueue(sent.queue())
            .withForce(sent.force());
    own = sent.taskRetries().map(own::withTaskRetries).orElse(own);
    own = sent.taskRetryInterval().map(own::withTaskRetryInterval).orElse(own);
    own = sent.timeLimit().map(own::withTimeLimit).orElse(own);
    return sent.idempotencyKey().map(own::withIdempotencyKey).orElse(own);
  }
}
