package dev.orrery.plugins.proxy;

import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Plugin;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A plugin whose tasks only talk to the engine. */
abstract class TaskPlugin implements Plugin {
  interface Task {
    Outcome run(Invocation call) throws IOException, InterruptedException;
  }

  /** The task of that name, if there is one. */
  abstract @Nullable Task task(String name);

  @Override
  public final Optional<String> refusal(String task) {
    return task(task) == null
        ? Optional.of("the task '%s' of the plugin '%s' is not supported".formatted(task, name()))
        : Optional.empty();
  }

  @Override
  public final Outcome run(Invocation call) throws IOException, InterruptedException {
    return Objects.requireNonNull(task(call.task())).run(call);
  }

  @Override
  public final boolean staysInTheEngine() {
    return true;
  }
}
