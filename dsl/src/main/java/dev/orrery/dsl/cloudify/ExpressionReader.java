package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Intrinsic;
import dev.orrery.dsl.api.plan.Origins;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.schema.ValueCompleter;
import dev.orrery.dsl.yaml.Yaml;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Turns located values into expressions, and remembers where each call was written. */
final class ExpressionReader {
  private static final Set<String> TEMPLATE_KEYS =
      Set.of("interfaces", "relationships", "instances", "capabilities");

  private final IdentityHashMap<Expression, Span> calls = new IdentityHashMap<>();
  private final DiagnosticReport report;

  ExpressionReader(DiagnosticReport report) {
    this.report = report;
  }

  /** The function's entry, if this is a call. Cloudify lets a {@code type} stand beside it. */
  static Optional<Yaml.Entry> callIn(Yaml node) {
    if (node.names().size() != (node.names().contains("type") ? 2 : 1)) {
      return Optional.empty();
    }
    return node.entries().stream()
        .filter(entry -> Intrinsic.named(entry.name()).isPresent())
        .findFirst();
  }

  Expression of(Yaml node) {
    if (node instanceof Yaml.Scalar scalar) {
      return Expression.of(scalar.value());
    }
    if (node instanceof Yaml.Sequence) {
      return Expression.list(node.items().stream().map(this::of).toList());
    }
    Optional<Yaml.Entry> function = callIn(node);
    if (function.isEmpty()) {
      return Expression.dict(byName(node));
    }
    Yaml argument = function.get().value();
    Expression call =
        new Expression.Call(Intrinsic.named(function.get().name()).orElseThrow(), of(argument));
    calls.put(call, function.get().span());
    return call;
  }

  /** Each entry of a dict that is no call itself, such as a template's properties. */
  Map<String, Expression> byName(Yaml node) {
    return node.readEach(entry -> of(entry.value()));
  }

  /**
   * The given properties, checked and completed with defaults.
   *
   * @param heading where a missing property is blamed
   */
  Map<String, Expression> complete(
      String owner, Span heading, Yaml given, Map<String, Parameter> declared) {
    return new ValueCompleter(
            owner,
            false,
            (path, problem) -> report.add(locate(withHome(problem, path), heading, given, path)))
        .properties(declared, byName(given));
  }

  private static Diagnostic withHome(Diagnostic problem, List<String> path) {
    boolean misplaced =
        problem.name().equals("undeclared-property")
            && path.size() == 1
            && TEMPLATE_KEYS.contains(path.get(0));
    return misplaced
        ? problem.withHint("'" + path.get(0) + "' belongs beside 'properties', not inside it")
        : problem;
  }

  /** Points at a value of the wrong type, and otherwise at the last key of the path that exists. */
  static Diagnostic locate(Diagnostic problem, Span heading, Yaml value, List<String> path) {
    Span key = heading;
    Yaml here = value;
    for (String step : path) {
      Yaml.Entry entry = here.byName().get(step);
      if (entry == null) {
        return problem.at(Optional.of(key));
      }
      key = entry.span();
      here = entry.value();
    }
    return problem.at(
        Optional.of(problem.name().equals(ValueCompleter.WRONG_TYPE) ? here.span() : key));
  }

  /** The positions that instantiation may need, with those of all calls made so far. */
  Origins origins(Yaml blueprint, Span start) {
    Map<List<String>, Span> parts = new HashMap<>();
    for (String section : List.of("inputs", "groups", "outputs", "capabilities", "labels")) {
      for (Yaml.Entry entry : blueprint.get(section).entries()) {
        parts.put(List.of(section, entry.name()), entry.span());
      }
    }
    for (Yaml.Entry plugin : blueprint.get("plugins").entries()) {
      for (Yaml.Entry property : plugin.get("properties").entries()) {
        String name = plugin.name() + "." + property.name();
        parts.put(List.of("plugins", name), property.get("value").span());
      }
    }
    for (Yaml.Entry node : blueprint.get("node_templates").entries()) {
      parts.put(List.of("nodes", node.name()), node.span());
      List<Yaml> relationships = node.get("relationships").items();
      for (int i = 0; i < relationships.size(); i++) {
        parts.put(
            List.of("nodes", node.name(), "relationships", Integer.toString(i)),
            relationships.get(i).span());
      }
    }
    return Origins.noted(start, parts, calls);
  }
}
