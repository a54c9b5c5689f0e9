package dev.orrery.api.update;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.orrery.dsl.api.value.Value;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A plan, with its inputs and files, that a deployment has had. Scaling makes none.
 *
 * @param number counts the deployment's revisions from 1
 * @param inputs with what is sensitive masked
 * @param changes what differs from the revision before it: {@code plan}, {@code files}, and {@code
 *     input NAME} for each input
 * @param restores the earlier revision that it went back to
 * @param executionId the latest execution that worked on bringing it into effect
 */
public record RevisionInfo(
    int number,
    String blueprintId,
    Value.Dict inputs,
    List<String> changes,
    Optional<Integer> restores,
    String createdBy,
    Optional<String> reason,
    Instant createdAt,
    Result outcome,
    Optional<String> executionId) {
  public RevisionInfo {
    changes = List.copyOf(changes);
  }

  /** What became of the update or the install that was to bring a revision into effect. */
  public enum Result {
    /** No instance has been installed with it. */
    NOT_APPLIED,
    IN_PROGRESS,
    /** Nothing that happens later changes this. */
    SUCCEEDED,
    FAILED,
    CANCELLED,
    /** Its update failed, and went back by itself. The next revision says how that ended. */
    ROLLED_BACK;

    /** The name in output and in an archive. */
    @JsonValue
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
