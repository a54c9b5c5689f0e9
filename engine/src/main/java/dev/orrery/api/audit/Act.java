package dev.orrery.api.audit;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.orrery.api.Requester;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;

/**
 * Something that someone did to a store. It never holds a sensitive value.
 *
 * @param id names the object among those of its subject; empty if there is only one
 * @param detail what else there is to say, such as an execution's workflow or a user's role
 */
public record Act(
    Subject subject,
    Action action,
    String id,
    Optional<String> deploymentId,
    Optional<String> detail,
    String requestedBy,
    Optional<String> reason,
    Instant at) {

  /** The kind of object. More may come. */
  public enum Subject {
    BLUEPRINT,
    DEPLOYMENT,
    EXECUTION,
    MASTER_KEY,
    PLUGIN,
    PROVIDER_CONTEXT,
    SCHEDULE,
    SECRET,
    STORE,
    TOKEN,
    USER,
    WEBHOOK;

    /** The name in output and in storage. */
    @JsonValue
    public String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /** What was done to it. More may come. */
  public enum Action {
    CREATED,
    UPDATED,
    DELETED,
    READ,
    ROTATED,
    RESTORED,
    ARCHIVED,
    PURGED,
    QUEUED,
    STARTED,
    CANCELLED,
    RESUMED,
    /** The record knows of it from here on: a new deployment, or anything older than the record. */
    REGISTERED;

    /** The name in output and in storage. */
    @JsonValue
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public static Act of(Subject subject, Action action, String id, Requester by, Instant at) {
    Optional<String> deployment = Optional.of(id).filter(any -> subject == Subject.DEPLOYMENT);
    return new Act(subject, action, id, deployment, Optional.empty(), by.name(), by.reason(), at);
  }

  public Act in(String deployment) {
    return new Act(subject, action, id, Optional.of(deployment), detail, requestedBy, reason, at);
  }

  public Act withDetail(String text) {
    return new Act(subject, action, id, deploymentId, Optional.of(text), requestedBy, reason, at);
  }

  /** Its subject and action, as in {@code secret-updated}. */
  public String kind() {
    return subject.label() + "-" + action.label();
  }
}
