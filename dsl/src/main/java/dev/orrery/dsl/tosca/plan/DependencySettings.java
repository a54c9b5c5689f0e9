package dev.orrery.dsl.tosca.plan;

import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.tosca.ImplementationInputs;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.yaml.SourceText;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlNodes;
import dev.orrery.dsl.yaml.YamlReader;
import dev.orrery.dsl.yaml.YamlVersion;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** ARIA's way to configure an operation: {@code NAME > VALUE} among its dependencies. */
record DependencySettings(FunctionTranslator functions, DiagnosticReport report) {
  private static final Pattern SETTING =
      Pattern.compile("\\s*([\\w.]+)\\s+>\\s+(.*)", Pattern.DOTALL);
  private static final String VARIABLE = "process.env.";
  private static final List<String> SUPPORTED =
      List.of(
          "ssh.address",
          "ssh.port",
          "ssh.user",
          "ssh.password",
          "ssh.key",
          "ssh.key_filename",
          "ssh.use_sudo",
          "process.cwd",
          "process.args");

  static boolean isSetting(Yaml dependency) {
    return SETTING.matcher(dependency.get("file").display()).matches();
  }

  /** The inputs that an implementation's settings become. A plugin's task takes any setting. */
  Map<String, Expression> of(Yaml implementation, boolean isTask, FunctionScope scope) {
    Map<String, Expression> inputs = new LinkedHashMap<>();
    for (Yaml dependency : implementation.get("dependencies").items()) {
      Matcher setting = SETTING.matcher(dependency.get("file").display());
      if (setting.matches()) {
        Span span = dependency.span();
        (isTask ? Optional.of(setting.group(1)) : inputFor(setting.group(1), span))
            .ifPresent(input -> inputs.put(input, valueOf(setting.group(2), span, scope)));
      }
    }
    return inputs;
  }

  private Optional<String> inputFor(String setting, Span span) {
    if (setting.startsWith(VARIABLE)) {
      return Optional.of(setting.substring(VARIABLE.length()));
    } else if (SUPPORTED.contains(setting)) {
      return Optional.of(ImplementationInputs.PREFIX + setting);
    }
    report.warning(
        "unsupported-setting",
        span,
        "the setting '%s' is not supported, and has no effect; these are: %s, process.env.NAME",
        setting,
        String.join(", ", SUPPORTED));
    return Optional.empty();
  }

  private Expression valueOf(String text, Span span, FunctionScope scope) {
    return YamlReader.read(new SourceText("", text), YamlVersion.V1_2, new DiagnosticReport())
        .map(value -> functions.of(YamlNodes.moved(value, span), scope))
        .orElse(Expression.text(text));
  }
}
