package dev.orrery.plugins.template.syntax;

import dev.orrery.plugins.template.format.PercentFormat;
import dev.orrery.plugins.template.tree.Expression;
import dev.orrery.plugins.template.value.Arithmetic;
import dev.orrery.plugins.template.value.Comparison;
import dev.orrery.plugins.template.value.Printer;
import dev.orrery.plugins.template.value.Sequence.Tuple;
import dev.orrery.plugins.template.value.Texts;
import dev.orrery.plugins.template.value.Types;
import dev.orrery.plugins.template.value.Undefined;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;

/** Parses operators, from those that bind least to those that bind most. */
final class ExpressionParser {
  private static final Map<String, BinaryOperator<Object>> SUMS =
      Map.of("+", Arithmetic::add, "-", Arithmetic::subtract);
  private static final Map<String, BinaryOperator<Object>> PRODUCTS =
      Map.of(
          "*", Arithmetic::multiply,
          "/", Arithmetic::divide,
          "//", Arithmetic::floorDivide,
          "%", PercentFormat::apply);
  private static final Set<String> ENDS_OF_TUPLE = Set.of("}}", "%}", ")");

  private final Tokens tokens;
  private final Names names;
  private final OperandParser operands;

  ExpressionParser(Tokens tokens, Names names) {
    this.tokens = tokens;
    this.names = names;
    this.operands = new OperandParser(tokens, names, this);
  }

  OperandParser operands() {
    return operands;
  }

  /** One item, or with commas a tuple of them. */
  Expression tuple(Supplier<Expression> item) {
    Expression first = item.get();
    if (!tokens.at(",")) {
      return first;
    }
    List<Expression> items = new ArrayList<>(List.of(first));
    while (tokens.take(",") && !tokens.atAny(ENDS_OF_TUPLE)) {
      items.add(item.get());
    }
    return new Expression.Composite(items, Tuple::new);
  }

  Expression expression() {
    return tokens.nested(this::conditional);
  }

  private Expression conditional() {
    Names.Mark start = names.mark();
    Expression parsed = or();
    while (tokens.take("if")) {
      Expression condition = or();
      Expression otherwise =
          tokens.take("else")
              ? expression()
              : new Expression.Literal(new Undefined("the 'if' is false and has no 'else'"));
      parsed = new Expression.Conditional(parsed, condition, otherwise);
      names.guardedSince(start);
    }
    return parsed;
  }

  /** Any expression but {@code a if b}. */
  Expression or() {
    Expression parsed = and();
    while (tokens.take("or")) {
      parsed = new Expression.Logical(parsed, true, and());
    }
    return parsed;
  }

  private Expression and() {
    Expression parsed = not();
    while (tokens.take("and")) {
      parsed = new Expression.Logical(parsed, false, not());
    }
    return parsed;
  }

  private Expression not() {
    return tokens.take("not") ? negation(tokens.nested(this::not)) : comparisons();
  }

  static Expression negation(Expression operand) {
    return new Expression.Unary(value -> !Types.truthy(value), operand);
  }

  private Expression comparisons() {
    List<Expression> compared = new ArrayList<>(List.of(sum()));
    List<BiPredicate<Object, Object>> operators = new ArrayList<>();
    while (tokens.atAny(Comparison.OPERATORS.keySet())
        || (tokens.at("not") && tokens.peek(1).is("in"))) {
      String symbol = (tokens.take("not") ? "not " : "") + tokens.next().text();
      operators.add(Objects.requireNonNull(Comparison.OPERATORS.get(symbol)));
      compared.add(sum());
    }
    return operators.isEmpty() ? compared.get(0) : new Expression.Comparisons(compared, operators);
  }

  private Expression sum() {
    return leftToRight(SUMS, this::concatenation);
  }

  private Expression concatenation() {
    List<Expression> parts = new ArrayList<>();
    do {
      parts.add(leftToRight(PRODUCTS, this::power));
    } while (tokens.take("~"));
    return parts.size() == 1 ? parts.get(0) : joined(parts);
  }

  static Expression joined(List<Expression> parts) {
    return new Expression.Composite(parts, all -> Texts.join("", all.stream().map(Printer::str)));
  }

  private Expression leftToRight(
      Map<String, BinaryOperator<Object>> operators, Supplier<Expression> operand) {
    Expression parsed = operand.get();
    while (tokens.atAny(operators.keySet())) {
      BinaryOperator<Object> operator = Objects.requireNonNull(operators.get(tokens.next().text()));
      parsed = new Expression.Binary(parsed, operator, operand.get());
    }
    return parsed;
  }

  private Expression power() {
    Names.Mark start = names.mark();
    Expression parsed = operands.filtered(signed());
    while (tokens.take("**")) {
      boolean constantBase = names.readSince(start).isEmpty();
      Expression exponent = operands.filtered(signed());
      boolean signLast = constantBase && !names.readSince(start).isEmpty();
      parsed =
          new Expression.Binary(
              parsed, signLast ? ExpressionParser::powerThenSign : Arithmetic::power, exponent);
    }
    return parsed;
  }

  /** Jinja hands {@code (-2) ** n} to Python without its brackets. */
  private static Object powerThenSign(Object base, Object exponent) {
    return base instanceof Number && Printer.repr(base).startsWith("-")
        ? Arithmetic.negate(Arithmetic.power(Arithmetic.negate(base), exponent))
        : Arithmetic.power(base, exponent);
  }

  private Expression signed() {
    if (tokens.take("-")) {
      return new Expression.Unary(Arithmetic::negate, tokens.nested(this::signed));
    } else if (tokens.take("+")) {
      return new Expression.Unary(
          value -> Arithmetic.negate(Arithmetic.negate(value)), tokens.nested(this::signed));
    }
    return operands.operand();
  }
}
