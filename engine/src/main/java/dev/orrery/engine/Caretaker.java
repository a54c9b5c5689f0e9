package dev.orrery.engine;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.Executions;
import dev.orrery.api.Refusal;
import dev.orrery.engine.composition.Refresher;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sees through what nobody waits for: executions that were cut off, and notices to proxies. */
final class Caretaker {
  private static final Logger LOG = LoggerFactory.getLogger(Caretaker.class);

  private final Parts parts;
  private final Executions executions;
  private final Predicate<String> isDriven;
  private final Refresher refresher;
  private final Underway underway;
  private final Retries retries;

  Caretaker(Parts parts, Refresher refresher, Underway underway, Predicate<String> isDriven) {
    this.parts = parts;
    this.executions = refresher.executions();
    this.isDriven = isDriven;
    this.refresher = refresher;
    this.underway = underway;
    this.retries = new Retries(parts::later);
  }

  /** A deployment has journaled a seal, which may have left notices. */
  void sealed(String deploymentId) {
    CompletionStage<Void> look =
        refresher.lookInto(() -> refresher.catalog().noticesAbout(deploymentId));
    // A look that fails leaves its notices, and no further seal may come to prompt another.
    underway.addEffectOf(
        deploymentId,
        orAgain(
            look,
            parts.settings().safetyInterval(),
            "notices/" + deploymentId,
            () -> sealed(deploymentId)));
  }

  CompletionStage<Void> catchUp() {
    CompletionStage<Void> done = refresher.lookInto(refresher.catalog()::notices);
    underway.add(done);
    return done;
  }

  void resumeAll() {
    CompletionStage<Void> all =
        executions
            .unfinished()
            .thenAccept(
                cutOff ->
                    cutOff.stream().filter(each -> !isDriven.test(each.id())).forEach(this::resume))
            .thenCompose(begun -> catchUp());
    underway.add(orAgain(all, parts.settings().resendInterval(), "all", this::resumeAll));
  }

  private void resume(ExecutionInfo execution) {
    String id = execution.id();
    underway.add(
        executions
            .drive(id)
            .whenComplete(
                (ended, failure) -> {
                  if (failure == null || !(failure.getCause() instanceof Refusal refusal)) {
                    return;
                  }
                  if (refusal.reason() == Refusal.Reason.UNAVAILABLE) {
                    retries.after(parts.settings().resendInterval(), id, () -> resume(execution));
                  } else {
                    LOG.warn("The execution {} cannot be carried on: {}", id, refusal.getMessage());
                  }
                }));
  }

  private CompletionStage<Void> orAgain(
      CompletionStage<Void> work, Duration delay, String name, Runnable again) {
    return work.whenComplete(
        (done, failure) -> {
          if (failure != null) {
            retries.after(delay, name, again);
          }
        });
  }
}
