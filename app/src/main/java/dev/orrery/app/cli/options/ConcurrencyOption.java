package dev.orrery.app.cli.options;

import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.CommandFailure;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The option {@code --concurrency}. */
public final class ConcurrencyOption {
  @Option(
      names = "--concurrency",
      paramLabel = "N",
      description = "How many operations may run at once (default: 16).")
  Optional<Integer> limit = Optional.empty();

  public void applyTo(CliSession session) {
    if (limit.isPresent()) {
      if (limit.get() < 1) {
        throw CommandFailure.usage("--concurrency must be 1 or more");
      }
      session.set("orrery.operations.concurrency", limit.get());
    }
  }
}
