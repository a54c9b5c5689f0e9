package dev.orrery.engine.service;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.Refusal;
import dev.orrery.engine.composition.ProxyRefresher;
import dev.orrery.engine.runtime.EngineSettings;
import dev.orrery.spi.storage.Catalog;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Continues what nobody waits for: executions that a crash cut off, and refreshes of proxies. */
public record ExecutionRecovery(
    Catalog catalog,
    LocalExecutions executions,
    ProxyRefresher refresher,
    PendingWork pendingWork,
    RetryScheduler retries,
    EngineSettings settings) {
  private static final Logger LOG = LoggerFactory.getLogger(ExecutionRecovery.class);

  /** A deployment has journaled a seal, which may have left notices. */
  public void sealed(String deploymentId) {
    CompletionStage<Void> look = refresher.check(() -> catalog.noticesAbout(deploymentId));
    // A look that fails leaves its notices, and no further seal may come to prompt another.
    pendingWork.addEffectOf(
        deploymentId,
        withRetry(
            look,
            settings.safetyInterval(),
            "notices/" + deploymentId,
            () -> sealed(deploymentId)));
  }

  /** An execution has queued another on its own deployment, for which nobody waits. */
  void followedUp(String deploymentId, String executionId) {
    pendingWork.addEffectOf(deploymentId, resume(executionId));
  }

  public CompletionStage<Void> catchUp() {
    CompletionStage<Void> done = refresher.check(catalog::notices);
    pendingWork.add(done);
    return done;
  }

  void resumeAll() {
    Predicate<ExecutionInfo> idle = each -> !executions.isDriven(each.id());
    CompletionStage<Void> all =
        executions
            .unfinished()
            .thenAccept(
                open ->
                    open.stream().filter(idle).forEach(each -> pendingWork.add(resume(each.id()))))
            .thenCompose(begun -> catchUp());
    pendingWork.add(withRetry(all, settings.resendInterval(), "all", this::resumeAll));
  }

  private CompletionStage<?> resume(String id) {
    return executions
        .drive(id)
        .whenComplete(
            (ended, failure) -> {
              if (failure == null || !(failure.getCause() instanceof Refusal refusal)) {
                return;
              }
              if (refusal.reason() == Refusal.Reason.UNAVAILABLE) {
                retries.after(settings.resendInterval(), id, () -> pendingWork.add(resume(id)));
              } else {
                LOG.warn("The execution {} cannot be carried on: {}", id, refusal.getMessage());
              }
            });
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
