package dev.orrery.dsl.tosca.plan;

import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.plan.Executor;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Operation;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.tosca.syntax.FunctionCall;
import dev.orrery.dsl.tosca.syntax.YamlNodes;
import dev.orrery.dsl.tosca.template.EntityTemplate;
import dev.orrery.dsl.tosca.template.TemplateReader;
import dev.orrery.dsl.tosca.types.FieldDefinition;
import dev.orrery.dsl.tosca.types.LifecycleNames;
import dev.orrery.dsl.tosca.types.ToscaType;
import dev.orrery.dsl.yaml.SourceText;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlReader;
import dev.orrery.dsl.yaml.YamlVersion;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Maps operations to tasks: a plugin's, or Orrery's own for scripts and playbooks. */
record OperationMapper(
    FunctionTranslator functions,
    PluginPolicies plugins,
    OperationArtifacts artifacts,
    OperationHosts addresses,
    OutputMappings outputs,
    TemplateReader templates) {
  /** ARIA's way to configure an operation, among its dependencies. */
  private static final Pattern SETTING =
      Pattern.compile("\\s*([\\w.]+)\\s+>\\s+(.*)", Pattern.DOTALL);

  private static final List<String> SETTINGS =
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

  /**
   * The mapped operations of a node, or of one side of a relationship, by their names in the plan.
   */
  Map<String, Operation> of(ToscaType owner, FunctionScope scope, boolean onTarget) {
    Map<String, Operation> mapped = new LinkedHashMap<>();
    owner
        .interfaces()
        .forEach(
            (interfaceName, each) ->
                each.operations()
                    .forEach(
                        (name, operation) -> {
                          LifecycleNames.Name planned =
                              LifecycleNames.of(interfaceName, name, operation);
                          if (scope.relationship().isPresent() && planned.onTarget() != onTarget) {
                            return;
                          }
                          Map<String, FieldDefinition> fields = new LinkedHashMap<>(each.inputs());
                          operation
                              .inputs()
                              .forEach(
                                  (input, field) ->
                                      fields.merge(
                                          input,
                                          field,
                                          (shared, own) -> own.value().isPresent() ? own : shared));
                          fields.replaceAll(
                              (input, field) ->
                                  field
                                      .given()
                                      .map(value -> field.holding(completed(input, value, field)))
                                      .orElse(field));
                          Map<String, Expression> inputs =
                              functions.of(
                                  fields, scope, "input", "the operation '%s'".formatted(name));
                          if (!operation.implementation().get("primary").isNull()) {
                            Value kept =
                                outputs.of(interfaceName, name, operation.outputs(), scope);
                            mapped.put(
                                planned.full(),
                                operation(
                                    planned,
                                    operation.implementation(),
                                    fields,
                                    inputs,
                                    kept,
                                    scope));
                          }
                        }));
    return mapped;
  }

  private Yaml completed(String input, Yaml value, FieldDefinition field) {
    return templates.values().complete(value, field, "the input '" + input + "'", false);
  }

  private Operation operation(
      LifecycleNames.Name name,
      Yaml implementation,
      Map<String, FieldDefinition> fields,
      Map<String, Expression> inputs,
      Value kept,
      FunctionScope scope) {
    EntityTemplate node = scope.node().orElseThrow();
    Yaml primary = artifactOf(implementation.get("primary"), node);
    String path = artifacts.pathOf(primary);
    Optional<PluginPolicies.Task> task = plugins.taskOf(path, artifacts.files().isFile(path));
    Set<Expression> files = new LinkedHashSet<>();
    for (Yaml dependency : implementation.get("dependencies").items()) {
      Matcher setting = SETTING.matcher(dependency.get("file").display());
      if (setting.matches()) {
        configure(inputs, setting, dependency.span(), task.isPresent(), scope);
      } else {
        files.addAll(artifacts.use(artifactOf(dependency, node), Optional.empty(), false).files());
      }
    }
    boolean isPlaybook = path.matches("(?i).*\\.ya?ml");
    if (task.isEmpty()) {
      files.addAll(artifactsFor(name, fields, scope));
      inputs.put("script_path", Expression.of(Value.of(path)));
      inputs.put(Operation.FILES, Expression.list(List.copyOf(files)));
      inputs.put(OutputMappings.INPUT, Expression.of(kept));
      inputs.put(
          OperationHosts.INPUT,
          addresses.of(
              implementation.get("operation_host").text().orElse(usualEnd(name, isPlaybook, scope)),
              scope));
    }
    PluginPolicies.Task run =
        task.orElse(
            new PluginPolicies.Task(PluginPolicies.RUNNER, isPlaybook ? "playbook" : "script"));
    return new Operation(
        run.plugin(),
        run.name(),
        inputs,
        Map.of(),
        Executor.CENTRAL,
        Optional.empty(),
        Optional.empty(),
        timeoutIn(implementation.get("timeout")),
        Optional.empty());
  }

  /** A machine's own playbooks run above it, as in xOpera, and so does what makes or deletes it. */
  private static String usualEnd(
      LifecycleNames.Name name, boolean isPlaybook, FunctionScope scope) {
    if (scope.relationship().isPresent()) {
      return name.onTarget() ? "TARGET" : "SOURCE";
    }
    return isPlaybook || name.full().matches(".*lifecycle\\.(create|delete)") ? "HOST" : "SELF";
  }

  /** A file may be named by the name of one of the node's artifacts. */
  private Yaml artifactOf(Yaml given, EntityTemplate node) {
    templates.checkArtifact(given.get("file").display(), given);
    return node.type().artifacts().getOrDefault(given.get("file").display(), given);
  }

  /**
   * Those that its inputs or its node's properties ask for, and at first those with a deploy_path.
   */
  private List<Expression> artifactsFor(
      LifecycleNames.Name name, Map<String, FieldDefinition> inputs, FunctionScope scope) {
    EntityTemplate node = scope.node().orElseThrow();
    Stream<OperationArtifacts.Use> ofInputs = used(inputs, scope);
    if (scope.relationship().isPresent()) {
      return ofInputs.flatMap(use -> use.files().stream()).toList();
    }
    Stream<OperationArtifacts.Use> deployed =
        node.type().artifacts().values().stream()
            .filter(
                artifact ->
                    artifact.get("deploy_path").text().isPresent()
                        && firstOperationOf(node).equals(Optional.of(name.full())))
            .map(
                artifact ->
                    artifacts.use(
                        artifact,
                        Optional.of(Expression.of(artifact.get("deploy_path").toValue())),
                        false));
    return Stream.of(ofInputs, used(node.type().properties(), scope), deployed)
        .flatMap(uses -> uses)
        .flatMap(use -> use.files().stream())
        .toList();
  }

  private Stream<OperationArtifacts.Use> used(
      Map<String, FieldDefinition> fields, FunctionScope scope) {
    return fields.values().stream()
        .flatMap(field -> field.given().stream())
        .flatMap(YamlNodes::within)
        .flatMap(part -> FunctionCall.in(part).stream())
        .filter(call -> call.function().equals("get_artifact"))
        .flatMap(call -> functions.artifact(call, scope).stream());
  }

  /** The first of its install that has an implementation. */
  static Optional<String> firstOperationOf(EntityTemplate node) {
    Map<String, ToscaType.Operation> standard =
        node.type().interfaces().getOrDefault("Standard", ToscaType.Interface.NOTHING).operations();
    return Stream.of("create", "configure", "start")
        .filter(
            name ->
                Optional.ofNullable(standard.get(name))
                    .filter(each -> !each.implementation().isNull())
                    .isPresent())
        .findFirst()
        .map(name -> LifecycleNames.NODE + name);
  }

  private Optional<Duration> timeoutIn(Yaml written) {
    if (!(written.toValue() instanceof Value.Int seconds)) {
      return Optional.empty();
    }
    if (seconds.value().signum() < 0 || seconds.value().bitLength() >= Integer.SIZE) {
      templates
          .report()
          .error("out-of-range", written.span(), "'timeout' is 0 to %d seconds", Integer.MAX_VALUE);
    }
    return Optional.of(Duration.ofSeconds(seconds.value().intValue()));
  }

  /** A plugin's task takes any setting as an input. */
  private void configure(
      Map<String, Expression> inputs,
      Matcher setting,
      Span span,
      boolean isTask,
      FunctionScope scope) {
    String name = setting.group(1);
    Optional<Yaml> value =
        YamlReader.read(
            new SourceText("", setting.group(2)), YamlVersion.V1_2, new DiagnosticReport());
    if (!isTask && !SETTINGS.contains(name) && !name.startsWith("process.env.")) {
      templates
          .report()
          .warning(
              "unsupported-setting",
              span,
              "the setting '%s' is not supported, and has no effect; these are: %s, process.env.NAME",
              name,
              String.join(", ", SETTINGS));
      return;
    }
    Expression expression =
        value
            .map(each -> functions.of(YamlNodes.moved(each, span), scope))
            .orElse(Expression.of(Value.of(setting.group(2))));
    inputs.put(
        isTask
            ? name
            : name.startsWith("process.env.")
                ? name.substring("process.env.".length())
                : "tosca." + name,
        expression);
  }
}
