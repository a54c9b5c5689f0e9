package dev.orrery.plugins.template.syntax;

import dev.orrery.plugins.template.format.PercentFormat;
import dev.orrery.plugins.template.tree.JinjaExpression;
import dev.orrery.plugins.template.value.Arithmetic;
import dev.orrery.plugins.template.value.Comparison;
import dev.orrery.plugins.template.value.PythonSequence.Tuple;
import dev.orrery.plugins.template.value.PythonStrings;
import dev.orrery.plugins.template.value.PythonTypes;
import dev.orrery.plugins.template.value.Undefined;
import dev.orrery.plugins.template.value.ValuePrinter;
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

  private final TokenStream tokens;
  private final NameUsage names;
  private final OperandParser operands;

  ExpressionParser(TokenStream tokens, NameUsage names) {
    this.tokens = tokens;
    this.names = names;
    this.operands = new OperandParser(tokens, names, this);
  }

  OperandParser operands() {
    return operands;
  }

  /** One item, or with commas a tuple of them. */
  JinjaExpression tuple(Supplier<JinjaExpression> item) {
    return tokens.oneOrSeveral(
        item, ENDS_OF_TUPLE, items -> new JinjaExpression.Composite(items, Tuple::new));
  }

  JinjaExpression expression() {
    return tokens.nested(this::conditional);
  }

  private JinjaExpression conditional() {
    NameUsage.Mark start = names.mark();
    JinjaExpression parsed = or();
    while (tokens.take("if")) {
      JinjaExpression condition = or();
      JinjaExpression otherwise =
          tokens.take("else")
              ? expression()
              : new JinjaExpression.Literal(new Undefined("the 'if' is false and has no 'else'"));
      parsed = new JinjaExpression.Conditional(parsed, condition, otherwise);
      names.guardedSince(start);
    }
    return parsed;
  }

  /** Any expression but {@code a if b}. */
  JinjaExpression or() {
    JinjaExpression parsed = and();
    while (tokens.take("or")) {
      parsed = new JinjaExpression.Logical(parsed, true, and());
    }
    return parsed;
  }

  private JinjaExpression and() {
    JinjaExpression parsed = not();
    while (tokens.take("and")) {
      parsed = new JinjaExpression.Logical(parsed, false, not());
    }
    return parsed;
  }

  private JinjaExpression not() {
    return tokens.take("not") ? negation(tokens.nested(this::not)) : comparisons();
  }

  static JinjaExpression negation(JinjaExpression operand) {
    return new JinjaExpression.Unary(value -> !PythonTypes.truthy(value), operand);
  }

  private JinjaExpression comparisons() {
    List<JinjaExpression> compared = new ArrayList<>(List.of(sum()));
    List<BiPredicate<Object, Object>> operators = new ArrayList<>();
    while (tokens.atAny(Comparison.OPERATORS.keySet())
        || (tokens.at("not") && tokens.peek(1).is("in"))) {
      String symbol = (tokens.take("not") ? "not " : "") + tokens.next().text();
      operators.add(Objects.requireNonNull(Comparison.OPERATORS.get(symbol)));
      compared.add(sum());
    }
    return operators.isEmpty()
        ? compared.get(0)
        : new JinjaExpression.Comparisons(compared, operators);
  }

  private JinjaExpression sum() {
    return leftToRight(SUMS, this::concatenation);
  }

  private JinjaExpression concatenation() {
    List<JinjaExpression> parts = new ArrayList<>();
    do {
      parts.add(leftToRight(PRODUCTS, this::power));
    } while (tokens.take("~"));
    return parts.size() == 1 ? parts.get(0) : joined(parts);
  }

  static JinjaExpression joined(List<JinjaExpression> parts) {
    return new JinjaExpression.Composite(
        parts, all -> PythonStrings.join("", all.stream().map(ValuePrinter::str)));
  }

  private JinjaExpression leftToRight(
      Map<String, BinaryOperator<Object>> operators, Supplier<JinjaExpression> operand) {
    JinjaExpression parsed = operand.get();
    while (tokens.atAny(operators.keySet())) {
      BinaryOperator<Object> operator = Objects.requireNonNull(operators.get(tokens.next().text()));
      parsed = new JinjaExpression.Binary(parsed, operator, operand.get());
    }
    return parsed;
  }

  private JinjaExpression power() {
    NameUsage.Mark start = names.mark();
    JinjaExpression parsed = operands.filtered(signed());
    while (tokens.take("**")) {
      boolean constantBase = names.readSince(start).isEmpty();
      JinjaExpression exponent = operands.filtered(signed());
      boolean signLast = constantBase && !names.readSince(start).isEmpty();
      parsed =
          new JinjaExpression.Binary(
              parsed, signLast ? ExpressionParser::powerThenSign : Arithmetic::power, exponent);
    }
    return parsed;
  }

  /** Jinja hands {@code (-2) ** n} to Python without its brackets. */
  private static Object powerThenSign(Object base, Object exponent) {
    return base instanceof Number && ValuePrinter.repr(base).startsWith("-")
        ? Arithmetic.negate(Arithmetic.power(Arithmetic.negate(base), exponent))
        : Arithmetic.power(base, exponent);
  }

  private JinjaExpression signed() {
    if (tokens.take("-")) {
      return new JinjaExpression.Unary(Arithmetic::negate, tokens.nested(this::signed));
    } else if (tokens.take("+")) {
      return new JinjaExpression.Unary(
          value -> Arithmetic.negate(Arithmetic.negate(value)), tokens.nested(this::signed));
    }
    return operands.operand();
  }
}
