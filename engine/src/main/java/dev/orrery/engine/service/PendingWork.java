package dev.orrery.engine.service;

import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;

/** The work that this engine is seeing through, so that a caller can wait until none is left. */
public final class PendingWork {
  /** Its future completes once it has left the set. */
  private record Work(Optional<String> cause, CompletableFuture<Boolean> gone) {}

  private final Set<Work> open = new LinkedHashSet<>();

  void add(CompletionStage<?> work) {
    add(work, Optional.empty());
  }

  /** Work that a deployment's seal has set off in others. */
  void addEffectOf(String deploymentId, CompletionStage<?> work) {
    add(work, Optional.of(deploymentId));
  }

  private void add(CompletionStage<?> work, Optional<String> cause) {
    Work entry = new Work(cause, new CompletableFuture<>());
    synchronized (this) {
      open.add(entry);
    }
    var unused = work.handle((result, failure) -> remove(entry) && entry.gone().complete(true));
  }

  private synchronized boolean remove(Work entry) {
    return open.remove(entry);
  }

  CompletionStage<Void> whenNone() {
    return whenNone(any -> true);
  }

  CompletionStage<Void> whenNoEffectOf(Set<String> deploymentIds) {
    return whenNone(cause -> cause.filter(deploymentIds::contains).isPresent());
  }

  /** What is waited for may start more before it ends. */
  private synchronized CompletionStage<Void> whenNone(Predicate<Optional<String>> counts) {
    CompletableFuture<?>[] now =
        open.stream()
            .filter(each -> counts.test(each.cause()))
            .map(Work::gone)
            .toArray(CompletableFuture<?>[]::new);
    CompletableFuture<Void> all = CompletableFuture.allOf(now);
    return now.length == 0 ? all : all.thenCompose(ended -> whenNone(counts));
  }
}
