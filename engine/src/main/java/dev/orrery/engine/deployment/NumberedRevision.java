package dev.orrery.engine.deployment;

import dev.orrery.api.update.RevisionInfo;
import java.time.Instant;
import java.util.Optional;

/**
 * One entry of a {@link RevisionHistory}. See {@link RevisionInfo}.
 *
 * @param content with the latest topology that it had, since scaling changes only the instances
 */
public record NumberedRevision(
    int number,
    Revision content,
    Optional<Integer> restores,
    String createdBy,
    Optional<String> reason,
    Instant createdAt,
    RevisionInfo.Result outcome,
    Optional<String> executionId) {
  NumberedRevision with(Revision scaled) {
    return new NumberedRevision(
        number, scaled, restores, createdBy, reason, createdAt, outcome, executionId);
  }

  NumberedRevision with(RevisionInfo.Result result, Optional<String> execution) {
    return new NumberedRevision(
        number, content, restores, createdBy, reason, createdAt, result, execution);
  }
}
