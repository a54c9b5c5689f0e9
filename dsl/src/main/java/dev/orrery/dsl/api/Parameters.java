package dev.orrery.dsl.api;

import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.value.Value;
import java.util.Map;

/** Checks the parameters that someone gives to a workflow. */
@SuppressWarnings("DoNotCallSuggester")
public final class Parameters {
  private Parameters() {}

  /** The given values, checked and completed with defaults. */
  public static Compilation<Value.Dict> bind(Map<String, Parameter> declared, Value.Dict given) {
    throw new UnsupportedOperationException("the compiler has no passes yet");
  }
}
