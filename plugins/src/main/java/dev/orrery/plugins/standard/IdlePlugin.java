package dev.orrery.plugins.standard;

import dev.orrery.api.LogLevel;
import dev.orrery.dsl.api.support.LruMap;
import dev.orrery.spi.plugin.Agent;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Plugin;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;

/** Stands in for a plugin whose work Orrery has no need of. Every operation succeeds at once. */
final class IdlePlugin implements Plugin {
  private static final int MOST_REMEMBERED = 10_000;

  private final String name;
  private final Optional<String> warning;
  private final Set<String> warnedExecutions =
      Collections.synchronizedSet(Collections.newSetFromMap(new LruMap<>(MOST_REMEMBERED)));

  /** The warning is logged once for each execution. */
  IdlePlugin(String name, Optional<String> warning) {
    this.name = name;
    this.warning = warning;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Optional<String> refusal(Agent agent) {
    return Optional.empty();
  }

  @Override
  public Outcome run(Invocation invocation) {
    warning
        .filter(any -> warnedExecutions.add(invocation.executionId()))
        .ifPresent(text -> invocation.log(LogLevel.WARNING, text));
    return Outcome.done();
  }
}
