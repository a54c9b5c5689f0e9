package dev.orrery.plugins.workflow;

import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.spi.workflow.ScriptHost;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One simulated process's virtual time, and the real time that is left to it. */
final class ScriptClock {
  /**
   * A script that loops for ever takes little real time for each wait, and the engine ever more.
   */
  private static final int MOST_WAITS = 10_000;

  private static final Duration LONGEST_SLEEP = Duration.ofDays(200);

  private final PythonWorkflow.Simulated simulated;
  private final String workflowId;
  private Duration left;
  private @Nullable Instant wakes;

  ScriptClock(PythonWorkflow.Simulated simulated, String workflowId) {
    this.simulated = simulated;
    this.workflowId = workflowId;
    left = simulated.timeout();
  }

  /** Answers a call that only a simulated process makes. A sleep is answered by {@link #next}. */
  void serve(ScriptProcess.Call call, ScriptProcess process) {
    ScriptHost host = simulated.host();
    switch (call.action()) {
      case "seed" -> process.answer(Value.of(host.newSeed()));
      case "now" -> process.answer(Value.of(host.now().toEpochMilli()));
      default -> {
        Duration sleep =
            Duration.ofSeconds(call.arguments().integer("seconds"))
                .plusMillis(call.arguments().integer("millis"));
        if (sleep.compareTo(LONGEST_SLEEP) > 0) {
          throw giveUp("sleeps for more than %d days at once".formatted(LONGEST_SLEEP.toDays()));
        }
        wakes = host.now().plus(sleep);
      }
    }
  }

  boolean isAsleep() {
    return wakes != null;
  }

  /** What the process does next, once its sleep is over. */
  ScriptProcess.Event next(ScriptProcess process, int waits) throws InterruptedException {
    if (waits > MOST_WAITS) {
      throw giveUp("has waited more than %,d times".formatted(MOST_WAITS));
    }
    if (wakes != null) {
      simulated.host().sleepUntil(wakes);
      wakes = null;
      process.answer(Value.none());
    }
    process.awaitStart();
    long began = System.nanoTime();
    Optional<ScriptProcess.Event> event = process.nextBefore(began + left.toNanos());
    left = left.minusNanos(System.nanoTime() - began);
    if (event.isEmpty()) {
      throw giveUp(
          "has not ended after %d s of real time (orrery.python.simulation-timeout)"
              .formatted(simulated.timeout().toSeconds()));
    }
    if (event.get() instanceof ScriptProcess.Exited exited && exited.byMachine()) {
      throw simulated
          .host()
          .giveUp("in the workflow '%s', %s".formatted(workflowId, exited.error()));
    }
    return event.get();
  }

  private Refusal giveUp(String problem) {
    return simulated
        .host()
        .giveUp("the script of the workflow '%s' %s".formatted(workflowId, problem));
  }
}
