package dev.orrery.engine.service;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.Executions;
import dev.orrery.api.Refusal;
import dev.orrery.engine.composition.ProxyRefresher;
import dev.orrery.engine.runtime.EngineResources;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sees through what nobody waits for: executions that were cut off, and notices to proxies. */
public final class ExecutionRecovery {
  private static final Logger LOG = LoggerFactory.getLogger(ExecutionRecovery.class);

  private final EngineResources resources;
  private final Executions executions;
  private final Predicate<String> isDriven;
  private final ProxyRefresher refresher;
  private final PendingWork pendingWork;
  private final RetryScheduler retries;

  ExecutionRecovery(
      EngineResources resources,
      ProxyRefresher refresher,
      PendingWork pendingWork,
      Predicate<String> isDriven) {
    this.resources = resources;
    this.executions = refresher.executions();
    this.isDriven = isDriven;
    this.refresher = refresher;
    this.pendingWork = pendingWork;
    this.retries = new RetryScheduler(resources::later);
  }

  /** A deployment has journaled a seal, which may have left notices. */
  public void sealed(String deploymentId) {
    CompletionStage<Void> look =
        refresher.check(() -> refresher.catalog().noticesAbout(deploymentId));
    // A look that fails leaves its notices, and no further seal may come to prompt another.
    pendingWork.addEffectOf(
        deploymentId,
        withRetry(
            look,
            resources.settings().safetyInterval(),
            "notices/" + deploymentId,
            () -> sealed(deploymentId)));
  }

  CompletionStage<Void> catchUp() {
    CompletionStage<Void> done = refresher.check(refresher.catalog()::notices);
    pendingWork.add(done);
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
    pendingWork.add(withRetry(all, resources.settings().resendInterval(), "all", this::resumeAll));
  }

  private void resume(ExecutionInfo execution) {
    String id = execution.id();
    pendingWork.add(
        executions
            .drive(id)
            .whenComplete(
                (ended, failure) -> {
                  if (failure == null || !(failure.getCause() instanceof Refusal refusal)) {
                    return;
                  }
                  if (refusal.reason() == Refusal.Reason.UNAVAILABLE) {
                    retries.after(
                        resources.settings().resendInterval(), id, () -> resume(execution));
                  } else {
                    LOG.warn("The execution {} cannot be carried on: {}", id, refusal.getMessage());
                  }
                }));
  }

  private CompletionStage<Void> withRetry(
      CompletionStage<Void> work, Duration delay, String name, Runnable again) {
    return work.whenComplete(
        (done, failure) -> {
          if (failure != null) {
            retries.after(delay, name, again);
          }
        });
  }
}
