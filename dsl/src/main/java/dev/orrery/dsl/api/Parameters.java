package dev.orrery.dsl.api;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.schema.ParameterBinder;
import dev.orrery.dsl.schema.TypedText;
import dev.orrery.dsl.yaml.YamlVersion;
import java.util.Map;
import java.util.Optional;

/** Checks the parameters that someone gives to a workflow. */
public final class Parameters {
  private Parameters() {}

  /**
   * The given values, checked and completed with defaults, in the order of their declarations. An
   * optional parameter with neither a value nor a default is null. What is sensitive is encrypted.
   */
  public static Compilation<Value.Dict> bind(
      Map<String, Parameter> declared, Value.Dict given, Secrecy secrecy) {
    DiagnosticReport report = new DiagnosticReport();
    return report.finish(
        Optional.of(
            (Value.Dict)
                secrecy.encrypt(
                    Expression.asWritten(
                        ParameterBinder.parameters(declared, given, secrecy, report)))));
  }

  /** The values, with a mark on all that stands under a name like a credential's. */
  public static Value.Dict marked(Value.Dict values, Secrecy secrecy) {
    return (Value.Dict) secrecy.mark(values);
  }

  /** As {@link Parameter#fromText}, for TOSCA, whose lists and maps are YAML 1.2. */
  public static Value fromToscaText(Parameter parameter, String text) {
    return TypedText.read(parameter, text, YamlVersion.V1_2);
  }
}
