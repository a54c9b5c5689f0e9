package dev.orrery.plugins.template.syntax;

import dev.orrery.plugins.template.builtin.FunctionTable;
import dev.orrery.plugins.template.builtin.JinjaFilters;
import dev.orrery.plugins.template.builtin.JinjaTests;
import dev.orrery.plugins.template.builtin.MemberLookup;
import dev.orrery.plugins.template.tree.ArgumentList;
import dev.orrery.plugins.template.tree.JinjaExpression;
import dev.orrery.plugins.template.value.CallArguments;
import dev.orrery.plugins.template.value.None;
import dev.orrery.plugins.template.value.NumberValues;
import dev.orrery.plugins.template.value.PythonDict;
import dev.orrery.plugins.template.value.PythonSequence.Items;
import dev.orrery.plugins.template.value.PythonSequence.Tuple;
import dev.orrery.plugins.template.value.Slices;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Parses literals and names, with their attributes, items, calls, filters and tests. */
record OperandParser(TokenStream tokens, NameUsage names, ExpressionParser expressions) {
  static final Map<String, Object> CONSTANTS =
      Map.of(
          "true", true,
          "True", true,
          "false", false,
          "False", false,
          "none", None.NONE,
          "None", None.NONE);
  private static final JinjaExpression NONE = new JinjaExpression.Literal(None.NONE);
  private static final Set<String> OPENING_BRACKETS = Set.of("[", "{");
  private static final Set<String> AFTER_TEST = Set.of("else", "or", "and");
  private static final Set<String> AFTER_BOUND = Set.of(":", "]", ",");

  JinjaExpression operand() {
    JinjaExpression parsed = primary();
    while (true) {
      if (tokens.take(".")) {
        parsed = attribute(parsed);
      } else if (tokens.take("[")) {
        parsed = subscript(parsed);
      } else if (tokens.at("(")) {
        parsed = new JinjaExpression.Call(parsed, arguments());
      } else {
        return parsed;
      }
    }
  }

  /** The subject with the filters and tests that follow it. */
  JinjaExpression filtered(JinjaExpression subject) {
    JinjaExpression parsed = subject;
    while (true) {
      if (tokens.take("|")) {
        parsed = filter(parsed);
      } else if (tokens.take("is")) {
        parsed = tokens.take("not") ? ExpressionParser.negation(test(parsed)) : test(parsed);
      } else if (tokens.at("(")) {
        parsed = new JinjaExpression.Call(parsed, arguments());
      } else {
        return parsed;
      }
    }
  }

  JinjaExpression filter(JinjaExpression subject) {
    String name = function(JinjaFilters.ALL);
    return new JinjaExpression.Application(
        subject, JinjaFilters.ALL, name, tokens.at("(") ? arguments() : ArgumentList.of());
  }

  /** A test's only argument needs no brackets. */
  private JinjaExpression test(JinjaExpression subject) {
    String name = function(JinjaTests.ALL);
    ArgumentList arguments = ArgumentList.of();
    if (tokens.at("(")) {
      arguments = arguments();
    } else if (tokens.at(Token.Kind.SYMBOL)
        ? tokens.atAny(OPENING_BRACKETS)
        : !tokens.atAny(AFTER_TEST)) {
      arguments = ArgumentList.of(operand());
    }
    return new JinjaExpression.Application(subject, JinjaTests.ALL, name, arguments);
  }

  private String function(FunctionTable<Object> functions) {
    int line = tokens.peek().line();
    StringBuilder name = new StringBuilder(tokens.name());
    while (tokens.take(".")) {
      name.append('.').append(tokens.name());
    }
    names.use(functions, name.toString(), line);
    return name.toString();
  }

  private JinjaExpression primary() {
    return switch (tokens.peek().kind()) {
      case NAME -> variable();
      case STRING -> strings();
      case INTEGER ->
          new JinjaExpression.Literal(
              NumberValues.parseInteger(tokens.next().text(), 0).orElseThrow());
      case FLOAT ->
          new JinjaExpression.Literal(NumberValues.parseFloat(tokens.next().text()).orElseThrow());
      default -> bracketed();
    };
  }

  private JinjaExpression variable() {
    if (tokens.at("self")) {
      throw tokens.error("the variable 'self' is not supported");
    }
    String name = tokens.name();
    Object constant = CONSTANTS.get(name);
    if (constant != null) {
      return new JinjaExpression.Literal(constant);
    }
    names.read(name);
    return new JinjaExpression.Variable(name);
  }

  private JinjaExpression strings() {
    StringBuilder joined = new StringBuilder();
    while (tokens.at(Token.Kind.STRING)) {
      joined.append(tokens.next().text());
    }
    return new JinjaExpression.Literal(joined.toString());
  }

  private JinjaExpression bracketed() {
    List<JinjaExpression> parts = new ArrayList<>();
    if (tokens.take("[")) {
      tokens.eachUntil("]", () -> parts.add(expressions.expression()));
      return new JinjaExpression.Composite(parts, Items::new);
    } else if (tokens.take("{")) {
      tokens.eachUntil("}", () -> parts.add(pair()));
      return new JinjaExpression.Composite(
          parts, pairs -> PythonDict.of(CallArguments.of(new Items(pairs))));
    } else if (tokens.take("(")) {
      JinjaExpression inner =
          tokens.at(")")
              ? new JinjaExpression.Literal(Tuple.of())
              : expressions.tuple(expressions::expression);
      tokens.expect(")");
      return inner;
    }
    throw tokens.expected("a value");
  }

  private JinjaExpression pair() {
    JinjaExpression key = expressions.expression();
    tokens.expect(":");
    return new JinjaExpression.Binary(key, Tuple::of, expressions.expression());
  }

  private JinjaExpression attribute(JinjaExpression owner) {
    if (tokens.at(Token.Kind.INTEGER)) {
      return new JinjaExpression.Binary(owner, MemberLookup::subscript, primary());
    }
    String name = tokens.name();
    return new JinjaExpression.Unary(value -> MemberLookup.dot(value, name), owner);
  }

  private JinjaExpression subscript(JinjaExpression owner) {
    JinjaExpression start = tokens.at(":") ? NONE : expressions.tuple(expressions::expression);
    if (!tokens.take(":")) {
      tokens.expect("]");
      return start instanceof JinjaExpression.Literal key && key.value() instanceof String name
          ? new JinjaExpression.Unary(value -> MemberLookup.written(value, name), owner)
          : new JinjaExpression.Binary(owner, MemberLookup::subscript, start);
    }
    List<JinjaExpression> parts = List.of(owner, start, bound(), tokens.take(":") ? bound() : NONE);
    tokens.expect("]");
    return new JinjaExpression.Composite(
        parts, all -> Slices.slice(all.get(0), all.get(1), all.get(2), all.get(3)));
  }

  private JinjaExpression bound() {
    return tokens.atAny(AFTER_BOUND) ? NONE : expressions.expression();
  }

  private ArgumentList arguments() {
    List<JinjaExpression> positional = new ArrayList<>();
    Map<String, JinjaExpression> named = new LinkedHashMap<>();
    Map<String, JinjaExpression> starred = new HashMap<>();
    tokens.expect("(");
    tokens.eachUntil(
        ")",
        () -> {
          if (starred.containsKey("**")) {
            throw tokens.expected("no argument after the one with '**'");
          } else if (tokens.at("*") || tokens.at("**")) {
            putOnce(starred, tokens.next().text());
          } else if (tokens.peek(1).is("=")) {
            String name = tokens.name();
            tokens.expect("=");
            putOnce(named, name);
          } else if (named.isEmpty() && starred.isEmpty()) {
            positional.add(expressions.expression());
          } else {
            throw tokens.expected("a named argument");
          }
        });
    return new ArgumentList(
        positional,
        named,
        Optional.ofNullable(starred.get("*")),
        Optional.ofNullable(starred.get("**")));
  }

  private void putOnce(Map<String, JinjaExpression> arguments, String name) {
    if (arguments.put(name, expressions.expression()) != null) {
      throw tokens.error("the argument '%s' is given twice".formatted(name));
    }
  }
}
