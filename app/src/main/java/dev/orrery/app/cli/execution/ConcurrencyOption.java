package dev.orrery.app.cli.execution;

import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.app.cli.session.Session;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The option {@code --concurrency}. */
final class ConcurrencyOption {
  @Option(
      names = "--concurrency",
      paramLabel = "N",
      description = "How many operations may run at once (default: 16).")
  Optional<Integer> limit = Optional.empty();

  void applyTo(Session session) {
    if (limit.isPresent()) {
      if (limit.get() < 1) {
        throw CommandFailure.usage("--concurrency must be 1 or more");
      }
      session.set("orrery.operations.concurrency", limit.get());
    }
  }
}
