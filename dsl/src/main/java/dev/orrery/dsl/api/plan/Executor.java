package dev.orrery.dsl.api.plan;

import java.util.Arrays;
import java.util.Optional;

/** Where an operation runs. */
public enum Executor {
  /** Where the engine runs. */
  CENTRAL("central_deployment_agent"),
  /** On the host that holds the instance. */
  HOST_AGENT("host_agent"),
  /** On the host if there is one, else where the engine runs. */
  AUTO("auto");

  private final String written;

  Executor(String written) {
    this.written = written;
  }

  /** The name that blueprints use. */
  public String written() {
    return written;
  }

  /** The executor that blueprints call by this name. */
  public static Optional<Executor> named(String name) {
    return Arrays.stream(values()).filter(executor -> executor.written.equals(name)).findFirst();
  }
}
