package dev.orrery.api.update;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;

/** How an update runs, beyond what its {@link UpdateRequest} says. */
public final class UpdateSettings {
  public static final UpdateSettings DEFAULT = new UpdateSettings();

  private boolean queue;
  private Optional<Duration> timeLimit = Optional.empty();

  private Optional<Long> toRevision = Optional.empty();

  private Optional<MaxUnavailable> maxUnavailable = Optional.empty();

  private UpdateSettings() {}

  private UpdateSettings with(Consumer<UpdateSettings> change) {
    UpdateSettings copy = new UpdateSettings();
    copy.queue = queue;
    copy.timeLimit = timeLimit;
    copy.toRevision = toRevision;
    copy.maxUnavailable = maxUnavailable;
    change.accept(copy);
    return copy;
  }

  /**
   * Whether to wait for the deployment's other executions, instead of being refused. The update is
   * checked and previewed now, and worked out again from the state that it finds at its turn.
   */
  public UpdateSettings withQueue(boolean wanted) {
    return with(copy -> copy.queue = wanted);
  }

  /** As in {@link dev.orrery.api.ExecutionRequest#withTimeLimit}. */
  public UpdateSettings withTimeLimit(Duration limit) {
    return with(copy -> copy.timeLimit = Optional.of(limit));
  }

  /**
   * Goes back to the plan, inputs and files of one of the deployment's {@linkplain RevisionInfo
   * revisions}. The request must then name no blueprint and no inputs.
   */
  public UpdateSettings withToRevision(long number) {
    return with(copy -> copy.toRevision = Optional.of(number));
  }

  public Optional<Long> toRevision() {
    return toRevision;
  }

  /** How many of a node's instances may be down at once, if not {@link MaxUnavailable#DEFAULT}. */
  public UpdateSettings withMaxUnavailable(MaxUnavailable limit) {
    return with(copy -> copy.maxUnavailable = Optional.of(limit));
  }

  public Optional<MaxUnavailable> maxUnavailable() {
    return maxUnavailable;
  }

  public boolean queue() {
    return queue;
  }

  public Optional<Duration> timeLimit() {
    return timeLimit;
  }
}
