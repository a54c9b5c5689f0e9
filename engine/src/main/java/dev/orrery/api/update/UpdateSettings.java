package dev.orrery.api.update;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;

/** How an update runs, beyond what its {@link UpdateRequest} says. */
public final class UpdateSettings {
  public static final UpdateSettings DEFAULT = new UpdateSettings();

  private boolean queue;
  private Optional<Duration> timeLimit = Optional.empty();

  private UpdateSettings() {}

  private UpdateSettings with(Consumer<UpdateSettings> change) {
    UpdateSettings copy = new UpdateSettings();
    copy.queue = queue;
    copy.timeLimit = timeLimit;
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

  public boolean queue() {
    return queue;
  }

  public Optional<Duration> timeLimit() {
    return timeLimit;
  }
}
