package dev.orrery.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** The work that this engine is seeing through, so that a command can wait until none is left. */
final class Underway {
  private final List<CompletableFuture<Void>> waiting = new ArrayList<>();
  private int open;

  void add(CompletionStage<?> work) {
    synchronized (this) {
      open++;
    }
    var unused =
        work.whenComplete((result, failure) -> ended().forEach(each -> each.complete(null)));
  }

  private synchronized List<CompletableFuture<Void>> ended() {
    if (--open > 0) {
      return List.of();
    }
    List<CompletableFuture<Void>> due = List.copyOf(waiting);
    waiting.clear();
    return due;
  }

  synchronized CompletionStage<Void> whenNone() {
    CompletableFuture<Void> none = new CompletableFuture<>();
    if (open == 0) {
      none.complete(null);
    } else {
      waiting.add(none);
    }
    return none;
  }
}
