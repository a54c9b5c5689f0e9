package dev.orrery.engine.deployment;

import dev.orrery.api.Digest;
import dev.orrery.engine.store.journal.ClusterMessage;
import dev.orrery.engine.store.journal.RetriedMessage;
import java.time.Duration;
import org.apache.pekko.actor.typed.ActorRef;

/** What a deployment hears. */
public sealed interface DeploymentCommand {
  /** Decide this request, and reply. */
  record Decide(DeploymentChange change, ActorRef<DeploymentReply> replyTo)
      implements DeploymentCommand, RetriedMessage {}

  /**
   * A part of a {@link Decide} on its way between nodes.
   *
   * @param whole the digest of the request's JSON, which tells the parts of requests apart
   * @param kind the request's type
   */
  @SuppressWarnings("ArrayRecordComponent") // Parts are never compared.
  record RequestPart(
      Digest whole,
      String kind,
      int index,
      int count,
      byte[] json,
      ActorRef<DeploymentReply> replyTo)
      implements DeploymentCommand, ClusterMessage {}

  /** Decide this request of a driver's, or for one. The driver sees the result in the state. */
  record FromDriver(DeploymentChange change) implements DeploymentCommand {}

  /**
   * Carry this execution on, and reply when it has ended. Recovery alone runs nothing.
   *
   * @param caller the same in each repetition, so that the latest replaces the others
   * @param atOnce whether to reply now that it is under way, in place of waiting for its end
   */
  record Drive(String executionId, String caller, boolean atOnce, ActorRef<DeploymentReply> replyTo)
      implements DeploymentCommand, RetriedMessage, ClusterMessage {}

  /** The state at which recovery begins. */
  record Loaded(Deployment state) implements DeploymentCommand {}

  /** The driver and its instances are gone. */
  record DriverStopped() implements DeploymentCommand {}

  /** Nothing has happened for a while. */
  record Idle() implements DeploymentCommand {}

  /**
   * From its parent, which holds back further messages: stop, and give running operations so long.
   */
  record Stop(Duration timeout) implements DeploymentCommand {}
}
