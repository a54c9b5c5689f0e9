package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.plan.Executor;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Operation;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.yaml.Yaml;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Merges interfaces operation by operation: type over type, and template over type. */
record InterfaceMerger(
    ParameterDeclarations declarations,
    ExpressionReader expressions,
    TaskResolver tasks,
    DiagnosticReport report) {
  /** Longer than any real wait, and still a number of nanoseconds that fits a long. */
  private static final double MOST_SECONDS = 9e9;

  /**
   * An operation as a type or a template writes it.
   *
   * @param implementation a null node when there is none
   * @param declared a type's inputs
   * @param given a template's inputs
   */
  record Written(
      Yaml implementation,
      Map<String, Parameter> declared,
      Map<String, Expression> given,
      Optional<Executor> executor,
      Optional<Integer> maxRetries,
      Optional<Duration> retryInterval,
      Optional<Duration> timeout,
      Optional<Boolean> timeoutRecoverable) {
    String text() {
      return implementation.text().orElse("");
    }

    boolean isUnmapped() {
      return text().isEmpty()
          && declared.isEmpty()
          && given.isEmpty()
          && Stream.of(executor, maxRetries, retryInterval, timeout, timeoutRecoverable)
              .allMatch(Optional::isEmpty);
    }

    /** A template's operation over its type's. With another implementation nothing is inherited. */
    Written over(Written type) {
      if (isUnmapped() || !(text().isEmpty() || text().equals(type.text()))) {
        return this;
      }
      return new Written(
          type.implementation,
          type.declared,
          given,
          executor.or(type::executor),
          maxRetries.or(type::maxRetries),
          retryInterval.or(type::retryInterval),
          timeout.or(type::timeout),
          timeoutRecoverable.or(type::timeoutRecoverable));
    }
  }

  /** A type's operations over its parent's, by full name. Unmapped ones are left out. */
  Map<String, Written> ofType(Yaml interfaces, Map<String, Written> inherited) {
    Map<String, Written> all = new LinkedHashMap<>(inherited);
    byFullName(interfaces)
        .forEach(
            (name, operation) -> {
              Map<String, Parameter> inputs = declarations.parameters(operation.get("inputs"));
              all.put(name, read(operation.value(), inputs, Map.of()));
            });
    all.values().removeIf(Written::isUnmapped);
    return all;
  }

  /** Checks that a type's operations could run, whether or not a template uses the type. */
  void checkImplementations(Map<String, Written> operations, TaskResolver.Use use) {
    for (Written each : operations.values()) {
      tasks.resolve(each.implementation(), each.declared().keySet(), use);
    }
  }

  /**
   * A template's mapped operations.
   *
   * @param heading where an input that the template fails to give is blamed
   */
  Map<String, Operation> ofTemplate(
      Yaml interfaces, Map<String, Written> ofType, Span heading, TaskResolver.Use use) {
    Map<String, Written> all = new LinkedHashMap<>(ofType);
    Map<String, Yaml.Entry> own = byFullName(interfaces);
    own.forEach(
        (name, operation) ->
            all.merge(
                name,
                read(operation.value(), Map.of(), expressions.byName(operation.get("inputs"))),
                (type, template) -> template.over(type)));
    Map<String, Operation> mapped = new LinkedHashMap<>();
    all.forEach(
        (name, written) -> {
          Span blamed = own.containsKey(name) ? own.get(name).span() : heading;
          map(written, inputs(name, written, blamed), use)
              .ifPresent(operation -> mapped.put(name, operation));
        });
    return mapped;
  }

  private Map<String, Expression> inputs(String operation, Written written, Span blamed) {
    Map<String, Expression> inputs = new LinkedHashMap<>();
    for (var declared : written.declared().entrySet()) {
      String name = declared.getKey();
      var input = declared.getValue();
      input.defaultValue().ifPresent(value -> inputs.put(name, value));
      if (input.defaultValue().isEmpty() && !written.given().containsKey(name)) {
        String message =
            "the operation '%s' needs a value for its input '%s'".formatted(operation, name);
        report.add(
            Diagnostic.error("missing-operation-input", blamed, message)
                .withCode(107)
                .withHint("the type declares it with no default"));
      }
    }
    inputs.putAll(written.given());
    return inputs;
  }

  private Optional<Operation> map(
      Written written, Map<String, Expression> inputs, TaskResolver.Use use) {
    Map<String, String> types = new LinkedHashMap<>();
    written
        .declared()
        .forEach((name, input) -> input.type().ifPresent(type -> types.put(name, type)));
    return tasks
        .resolve(written.implementation(), inputs.keySet(), use)
        .map(
            task -> {
              Map<String, Expression> all = new LinkedHashMap<>(inputs);
              all.putAll(task.added());
              return new Operation(
                  task.plugin(),
                  task.task(),
                  all,
                  types,
                  written.executor().orElse(task.executor()),
                  written.maxRetries(),
                  written.retryInterval(),
                  written.timeout(),
                  written.timeoutRecoverable());
            });
  }

  private static Map<String, Yaml.Entry> byFullName(Yaml interfaces) {
    Map<String, Yaml.Entry> operations = new LinkedHashMap<>();
    for (Yaml.Entry each : interfaces.entries()) {
      each.value()
          .entries()
          .forEach(operation -> operations.put(each.name() + "." + operation.name(), operation));
    }
    return operations;
  }

  private Written read(
      Yaml operation, Map<String, Parameter> declared, Map<String, Expression> given) {
    return new Written(
        operation instanceof Yaml.Scalar ? operation : operation.get("implementation"),
        declared,
        given,
        PluginDeclarations.executor(operation.get("executor"), 28, report),
        number(operation, "max_retries", -1).map(Double::intValue),
        number(operation, "retry_interval", 0).map(InterfaceMerger::seconds),
        number(operation, "timeout", 0).map(InterfaceMerger::seconds),
        operation.get("timeout_recoverable").bool());
  }

  private Optional<Double> number(Yaml operation, String key, int least) {
    Yaml written = operation.get(key);
    if (written.isNull()) {
      return Optional.empty();
    }
    double number = Double.parseDouble(written.display());
    if (number >= least) {
      return Optional.of(number);
    }
    report.add(
        Diagnostic.error("out-of-range", written.span(), "'" + key + "' must be at least " + least)
            .withHint(least < 0 ? "-1 means no limit" : "it is a number of seconds"));
    return Optional.empty();
  }

  private static Duration seconds(double seconds) {
    return Duration.ofNanos(Math.round(Math.min(seconds, MOST_SECONDS) * 1e9));
  }
}
