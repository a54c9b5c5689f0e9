package dev.orrery.engine.operation;

import dev.orrery.dsl.api.Evaluator;
import dev.orrery.dsl.api.bundle.PluginArchive;
import dev.orrery.spi.plugin.HookCall;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.PackageIdentity;
import java.io.IOException;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Runs attempts. The simulator puts scripted outcomes here, in place of plugins. */
public interface AttemptRunner extends AutoCloseable {
  /**
   * Why the operation cannot run, if it cannot.
   *
   * @param hasCode whether the deployment has code for its plugin
   */
  Optional<String> refusal(
      ResolvedOperation operation, Evaluator evaluator, BooleanSupplier hasCode);

  /** Whether it has neither a plugin of this name nor a way to run the deployment's code for it. */
  default boolean lacks(String plugin, BooleanSupplier hasCode) {
    return false;
  }

  /** Starts an attempt without blocking. {@code ended} is called once, also after a stop. */
  Running start(OperationInvocation call, Consumer<Outcome> ended);

  /** As {@link Plugin#identify}. It may block for long. */
  default PackageIdentity identify(PluginArchive code, PackageIdentity known) {
    return PackageIdentity.UNSTATED;
  }

  /** As {@link Plugin#callHook}. */
  default Optional<String> callHook(HookCall call) throws IOException, InterruptedException {
    return Optional.of("this engine calls no hooks");
  }

  /** Waits for attempts that were stopped, and releases everything. */
  @Override
  void close();

  /** An attempt that has been started. */
  interface Running {
    /** Asks it to end soon. Does not block. */
    void stop();
  }

  /** Whether nothing is really run. */
  default boolean simulates() {
    return false;
  }
}
