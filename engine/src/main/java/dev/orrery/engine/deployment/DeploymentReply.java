package dev.orrery.engine.deployment;

import dev.orrery.api.Refusal;
import dev.orrery.engine.store.journal.ClusterMessage;
import java.util.Optional;

/** A deployment's answer to a request. */
public sealed interface DeploymentReply extends ClusterMessage {
  /** It is so, whether by this request or by an earlier copy of it. */
  record Done() implements DeploymentReply {}

  /** The deployment has changed since the request was prepared. Prepare it again. */
  record Stale() implements DeploymentReply {}

  /** The execution has a driver, and has not ended. */
  record Driving() implements DeploymentReply {}

  /** It cannot be done. */
  record Refused(Refusal.Reason reason, Optional<Refusal.Code> code, String message)
      implements DeploymentReply {}
}
