package dev.orrery.plugins.template.syntax;

import dev.orrery.plugins.template.builtin.Filters;
import dev.orrery.plugins.template.builtin.Functions;
import dev.orrery.plugins.template.builtin.Lookup;
import dev.orrery.plugins.template.builtin.Tests;
import dev.orrery.plugins.template.tree.ArgumentList;
import dev.orrery.plugins.template.tree.Expression;
import dev.orrery.plugins.template.value.Arguments;
import dev.orrery.plugins.template.value.Dict;
import dev.orrery.plugins.template.value.None;
import dev.orrery.plugins.template.value.Numbers;
import dev.orrery.plugins.template.value.Sequence.Items;
import dev.orrery.plugins.template.value.Sequence.Tuple;
import dev.orrery.plugins.template.value.Slices;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Parses literals and names, and what follows them: attributes, items, calls, filters and tests.
 */
final class OperandParser {
  static final Map<String, Object> CONSTANTS =
      Map.of(
          "true", true,
          "True", true,
          "false", false,
          "False", false,
          "none", None.NONE,
          "None", None.NONE);
  private static final Expression NONE = new Expression.Literal(None.NONE);
  private static final Set<String> OPENING_BRACKETS = Set.of("[", "{");
  private static final Set<String> AFTER_TEST = Set.of("else", "or", "and");
  private static final Set<String> AFTER_BOUND = Set.of(":", "]", ",");

  private final Tokens tokens;
  private final Names names;
  private final ExpressionParser expressions;

  OperandParser(Tokens tokens, Names names, ExpressionParser expressions) {
    this.tokens = tokens;
    this.names = names;
    this.expressions = expressions;
  }

  Expression operand() {
    Expression parsed = primary();
    while (true) {
      if (tokens.take(".")) {
        parsed = attribute(parsed);
      } else if (tokens.take("[")) {
        parsed = subscript(parsed);
      } else if (tokens.at("(")) {
        parsed = new Expression.Call(parsed, arguments());
      } else {
        return parsed;
      }
    }
  }

  /** The subject with the filters and tests that follow it. */
  Expression filtered(Expression subject) {
    Expression parsed = subject;
    while (true) {
      if (tokens.take("|")) {
        parsed = filter(parsed);
      } else if (tokens.take("is")) {
        parsed = tokens.take("not") ? ExpressionParser.negation(test(parsed)) : test(parsed);
      } else if (tokens.at("(")) {
        parsed = new Expression.Call(parsed, arguments());
      } else {
        return parsed;
      }
    }
  }

  Expression filter(Expression subject) {
    String name = function(Filters.ALL);
    return new Expression.Application(
        subject, Filters.ALL, name, tokens.at("(") ? arguments() : ArgumentList.of());
  }

  /** A test's only argument needs no brackets. */
  private Expression test(Expression subject) {
    String name = function(Tests.ALL);
    ArgumentList arguments = ArgumentList.of();
    if (tokens.at("(")) {
      arguments = arguments();
    } else if (tokens.at(Token.Kind.SYMBOL)
        ? tokens.atAny(OPENING_BRACKETS)
        : !tokens.atAny(AFTER_TEST)) {
      arguments = ArgumentList.of(operand());
    }
    return new Expression.Application(subject, Tests.ALL, name, arguments);
  }

  private String function(Functions<Object> functions) {
    int line = tokens.peek().line();
    StringBuilder name = new StringBuilder(tokens.name());
    while (tokens.take(".")) {
      name.append('.').append(tokens.name());
    }
    names.use(functions, name.toString(), line);
    return name.toString();
  }

  private Expression primary() {
    return switch (tokens.peek().kind()) {
      case NAME -> variable();
      case STRING -> strings();
      case INTEGER ->
          new Expression.Literal(Numbers.parseInteger(tokens.next().text(), 0).orElseThrow());
      case FLOAT -> new Expression.Literal(Numbers.parseFloat(tokens.next().text()).orElseThrow());
      default -> bracketed();
    };
  }

  private Expression variable() {
    if (tokens.at("self")) {
      throw tokens.error("the variable 'self' is not supported");
    }
    String name = tokens.name();
    Object constant = CONSTANTS.get(name);
    if (constant != null) {
      return new Expression.Literal(constant);
    }
    names.read(name);
    return new Expression.Variable(name);
  }

  private Expression strings() {
    StringBuilder joined = new StringBuilder();
    while (tokens.at(Token.Kind.STRING)) {
      joined.append(tokens.next().text());
    }
    return new Expression.Literal(joined.toString());
  }

  private Expression bracketed() {
    List<Expression> parts = new ArrayList<>();
    if (tokens.take("[")) {
      tokens.eachUntil("]", () -> parts.add(expressions.expression()));
      return new Expression.Composite(parts, Items::new);
    } else if (tokens.take("{")) {
      tokens.eachUntil("}", () -> parts.add(pair()));
      return new Expression.Composite(parts, pairs -> Dict.of(Arguments.of(new Items(pairs))));
    } else if (tokens.take("(")) {
      Expression inner =
          tokens.at(")")
              ? new Expression.Literal(Tuple.of())
              : expressions.tuple(expressions::expression);
      tokens.expect(")");
      return inner;
    }
    throw tokens.expected("a value");
  }

  private Expression pair() {
    Expression key = expressions.expression();
    tokens.expect(":");
    return new Expression.Binary(key, Tuple::of, expressions.expression());
  }

  private Expression attribute(Expression owner) {
    if (tokens.at(Token.Kind.INTEGER)) {
      return new Expression.Binary(owner, Lookup::subscript, primary());
    }
    String name = tokens.name();
    return new Expression.Unary(value -> Lookup.dot(value, name), owner);
  }

  private Expression subscript(Expression owner) {
    Expression start = tokens.at(":") ? NONE : expressions.tuple(expressions::expression);
    if (!tokens.take(":")) {
      tokens.expect("]");
      return start instanceof Expression.Literal key && key.value() instanceof String name
          ? new Expression.Unary(value -> Lookup.written(value, name), owner)
          : new Expression.Binary(owner, Lookup::subscript, start);
    }
    List<Expression> parts = List.of(owner, start, bound(), tokens.take(":") ? bound() : NONE);
    tokens.expect("]");
    return new Expression.Composite(
        parts, all -> Slices.slice(all.get(0), all.get(1), all.get(2), all.get(3)));
  }

  private Expression bound() {
    return tokens.atAny(AFTER_BOUND) ? NONE : expressions.expression();
  }

  private ArgumentList arguments() {
    List<Expression> positional = new ArrayList<>();
    Map<String, Expression> named = new LinkedHashMap<>();
    Map<String, Expression> starred = new HashMap<>();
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

  private void putOnce(Map<String, Expression> arguments, String name) {
    if (arguments.put(name, expressions.expression()) != null) {
      throw tokens.error("the argument '%s' is given twice".formatted(name));
    }
  }
}
