package dev.orrery.dsl.tosca;

import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.plan.Executor;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Operation;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.report.Report;
import dev.orrery.dsl.yaml.Source;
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
record Implementations(
    Functions functions,
    Plugins plugins,
    Artifacts artifacts,
    Addresses addresses,
    Outputs outputs,
    Templates templates) {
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
  Map<String, Operation> of(Type owner, Where where, boolean onTarget) {
    Map<String, Operation> mapped = new LinkedHashMap<>();
    owner
        .interfaces()
        .forEach(
            (interfaceName, each) ->
                each.operations()
                    .forEach(
                        (name, operation) -> {
                          Lifecycle.Name planned = Lifecycle.of(interfaceName, name, operation);
                          if (where.relationship().isPresent() && planned.onTarget() != onTarget) {
                            return;
                          }
                          Map<String, Field> fields = new LinkedHashMap<>(each.inputs());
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
                                  fields, where, "input", "the operation '%s'".formatted(name));
                          if (!operation.implementation().get("primary").isNull()) {
                            Value kept =
                                outputs.of(interfaceName, name, operation.outputs(), where);
                            mapped.put(
                                planned.full(),
                                operation(
                                    planned,
                                    operation.implementation(),
                                    fields,
                                    inputs,
                                    kept,
                                    where));
                          }
                        }));
    return mapped;
  }

  private Yaml completed(String input, Yaml value, Field field) {
    return templates.values().complete(value, field, "the input '" + input + "'", false);
  }

  private Operation operation(
      Lifecycle.Name name,
      Yaml implementation,
      Map<String, Field> fields,
      Map<String, Expression> inputs,
      Value kept,
      Where where) {
    Template node = where.node().orElseThrow();
    Yaml primary = artifactOf(implementation.get("primary"), node);
    String path = artifacts.pathOf(primary);
    Optional<Plugins.Task> task = plugins.taskOf(path, artifacts.files().isFile(path));
    Set<Expression> files = new LinkedHashSet<>();
    for (Yaml dependency : implementation.get("dependencies").items()) {
      Matcher setting = SETTING.matcher(dependency.get("file").toValue().display());
      if (setting.matches()) {
        configure(inputs, setting, dependency.span(), task.isPresent(), where);
      } else {
        files.addAll(artifacts.use(artifactOf(dependency, node), Optional.empty(), false).files());
      }
    }
    boolean isPlaybook = path.matches("(?i).*\\.ya?ml");
    if (task.isEmpty()) {
      files.addAll(artifactsFor(name, fields, where));
      inputs.put("script_path", Expression.of(Value.of(path)));
      inputs.put(Operation.FILES, Expression.list(List.copyOf(files)));
      inputs.put(Outputs.INPUT, Expression.of(kept));
      inputs.put(
          Addresses.INPUT,
          addresses.of(
              implementation.get("operation_host").text().orElse(usualEnd(name, isPlaybook, where)),
              where));
    }
    Plugins.Task run =
        task.orElse(new Plugins.Task(Plugins.RUNNER, isPlaybook ? "playbook" : "script"));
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
  private static String usualEnd(Lifecycle.Name name, boolean isPlaybook, Where where) {
    if (where.relationship().isPresent()) {
      return name.onTarget() ? "TARGET" : "SOURCE";
    }
    return isPlaybook || name.full().matches(".*lifecycle\\.(create|delete)") ? "HOST" : "SELF";
  }

  /** A file may be named by the name of one of the node's artifacts. */
  private Yaml artifactOf(Yaml given, Template node) {
    templates.checkArtifact(given.get("file").toValue().display(), given);
    return node.type().artifacts().getOrDefault(given.get("file").toValue().display(), given);
  }

  /**
   * Those that its inputs or its node's properties ask for, and at first those with a deploy_path.
   */
  private List<Expression> artifactsFor(
      Lifecycle.Name name, Map<String, Field> inputs, Where where) {
    Template node = where.node().orElseThrow();
    Stream<Artifacts.Use> ofInputs = used(inputs, where);
    if (where.relationship().isPresent()) {
      return ofInputs.flatMap(use -> use.files().stream()).toList();
    }
    Stream<Artifacts.Use> deployed =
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
    return Stream.of(ofInputs, used(node.type().properties(), where), deployed)
        .flatMap(uses -> uses)
        .flatMap(use -> use.files().stream())
        .toList();
  }

  private Stream<Artifacts.Use> used(Map<String, Field> fields, Where where) {
    return fields.values().stream()
        .flatMap(field -> field.given().stream())
        .flatMap(Nodes::within)
        .flatMap(part -> Call.in(part).stream())
        .filter(call -> call.function().equals("get_artifact"))
        .flatMap(call -> functions.artifact(call, where).stream());
  }

  /** The first of its install that has an implementation. */
  static Optional<String> firstOperationOf(Template node) {
    Map<String, Type.Operation> standard =
        node.type().interfaces().getOrDefault("Standard", Type.Interface.NOTHING).operations();
    return Stream.of("create", "configure", "start")
        .filter(
            name ->
                Optional.ofNullable(standard.get(name))
                    .filter(each -> !each.implementation().isNull())
                    .isPresent())
        .findFirst()
        .map(name -> Lifecycle.NODE + name);
  }

  private Optional<Duration> timeoutIn(Yaml written) {
    if (!(written.toValue() instanceof Value.Int seconds)) {
      return Optional.empty();
    }
    if (seconds.value().signum() < 0 || seconds.value().bitLength() >= Integer.SIZE) {
      templates
          .mistakes()
          .error("out-of-range", written.span(), "'timeout' is 0 to %d seconds", Integer.MAX_VALUE);
    }
    return Optional.of(Duration.ofSeconds(seconds.value().intValue()));
  }

  /** A plugin's task takes any setting as an input. */
  private void configure(
      Map<String, Expression> inputs, Matcher setting, Span span, boolean isTask, Where where) {
    String name = setting.group(1);
    Optional<Yaml> value =
        YamlReader.read(new Source("", setting.group(2)), YamlVersion.V1_2, new Report());
    if (!isTask && !SETTINGS.contains(name) && !name.startsWith("process.env.")) {
      templates
          .mistakes()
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
            .map(each -> functions.of(Nodes.moved(each, span), where))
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
