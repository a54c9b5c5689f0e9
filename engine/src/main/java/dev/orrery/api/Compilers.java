package dev.orrery.api;

import com.typesafe.config.Config;
import dev.orrery.dsl.api.BlueprintCompiler;
import dev.orrery.engine.runtime.EngineSettings;

/** Compilers for use without an engine. */
public final class Compilers {
  private Compilers() {}

  /**
   * One that reaches imports as an engine with these settings does.
   *
   * @throws Refusal if a setting under {@code orrery.imports} is wrong
   */
  public static BlueprintCompiler of(Config settings) {
    return new BlueprintCompiler().withSettings(EngineSettings.importsOf(settings));
  }
}
