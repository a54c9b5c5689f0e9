package dev.orrery.api.feed;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.audit.Act;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;

/**
 * A journaled event or an act.
 *
 * @param type the event's stored name, or the act's {@linkplain Act#kind kind}
 * @param status how the execution ended, if that is what happened
 * @param message what happened, in words
 * @param payload the event's JSON as it is stored; an act has none
 */
public record FeedEvent(
    long position,
    Instant time,
    Kind kind,
    String type,
    Optional<String> deploymentId,
    Optional<String> executionId,
    Optional<String> instanceId,
    Optional<ExecutionStatus> status,
    String message,
    Optional<Act> act,
    Optional<String> payload) {

  /** What most consumers look for. More may come. */
  public enum Kind {
    DEPLOYMENT_CREATED,
    DEPLOYMENT_DELETED,
    DEPLOYMENT_PURGED,
    /** It has started, or was resumed. */
    EXECUTION_STARTED,
    /** It has ended, or was cancelled in the queue. It ends once more if it is resumed. */
    EXECUTION_ENDED,
    /** Any other act. */
    ACT,
    /** Any other event of a deployment or of a node instance. */
    EVENT;

    /** The name in output. */
    @JsonValue
    public String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }
}
