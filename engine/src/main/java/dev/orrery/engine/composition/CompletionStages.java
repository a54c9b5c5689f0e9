package dev.orrery.engine.composition;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;

final class CompletionStages {
  private CompletionStages() {}

  /** Completes when each has, whether or not another failed. */
  static CompletionStage<Void> all(Stream<CompletionStage<?>> work) {
    return CompletableFuture.allOf(
        work.map(CompletionStage::toCompletableFuture).toArray(CompletableFuture<?>[]::new));
  }
}
