package dev.orrery.plugins.template;

import com.hubspot.jinjava.el.ExtendedSyntaxBuilder;
import com.hubspot.jinjava.el.TruthyTypeConverter;
import com.hubspot.jinjava.el.ext.ExtendedParser;
import com.hubspot.jinjava.interpret.Context;
import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import java.math.BigDecimal;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.function.BinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jinjava.de.odysseus.el.ExpressionFactoryImpl;
import jinjava.de.odysseus.el.misc.NumberOperations;
import jinjava.de.odysseus.el.misc.TypeConverter;
import jinjava.de.odysseus.el.tree.TreeStore;
import jinjava.de.odysseus.el.tree.impl.Builder;
import jinjava.de.odysseus.el.tree.impl.Cache;
import jinjava.de.odysseus.el.tree.impl.Parser;
import jinjava.de.odysseus.el.tree.impl.ast.AstBinary;
import jinjava.de.odysseus.el.tree.impl.ast.AstIdentifier;
import jinjava.de.odysseus.el.tree.impl.ast.AstNode;
import jinjava.javax.el.ELException;
import jinjava.javax.el.ExpressionFactory;
import org.jspecify.annotations.Nullable;

/** Expressions with Python's operators and conversions, in place of those of Java's EL. */
final class PythonOperators extends ExtendedSyntaxBuilder {
  private static final long serialVersionUID = 1;
  private static final TypeConverter CONVERSIONS = new Conversions();
  private static final Pattern PLACE = Pattern.compile("%[-+ #.\\d]*.?");

  private PythonOperators() {
    super(Builder.Feature.METHOD_INVOCATIONS, Builder.Feature.VARARGS);
  }

  static ExpressionFactory newFactory() {
    return new ExpressionFactoryImpl(
        new TreeStore(new PythonOperators(), new Cache(1000)), CONVERSIONS);
  }

  @Override
  protected Parser createParser(String expression) {
    return new ExtendedParser(this, expression) {
      @Override
      protected AstBinary createAstBinary(AstNode left, AstNode right, AstBinary.Operator sign) {
        return super.createAstBinary(left, right, mended(sign));
      }

      @Override
      protected AstIdentifier createAstIdentifier(String name, int index) {
        requireKnown(name);
        return super.createAstIdentifier(name, index);
      }
    };
  }

  /** Jinjava would print nothing for a filter or a test that does not exist. */
  private static void requireKnown(String identifier) {
    Context known = JinjavaInterpreter.getCurrent().getContext();
    String name = identifier.substring(identifier.indexOf(':') + 1);
    if (identifier.startsWith(ExtendedParser.FILTER_PREFIX) && known.getFilter(name) == null) {
      throw new ELException("there is no filter '" + name + "'");
    } else if (identifier.startsWith(ExtendedParser.EXPTEST_PREFIX)
        && known.getExpTest(name) == null) {
      throw new ELException("there is no test '" + name + "'");
    }
  }

  private static AstBinary.Operator mended(AstBinary.Operator sign) {
    return switch (sign.toString()) {
      case "==" -> operator(PythonOperators::same);
      case "!=" -> operator((left, right) -> !same(left, right));
      case "*" -> operator(PythonOperators::times);
      case "%" -> operator(PythonOperators::percent);
      case "&&" -> shortCircuit(false);
      case "||" -> shortCircuit(true);
      default -> sign;
    };
  }

  /** Gives the operand that decides, not a boolean. */
  private static AstBinary.Operator shortCircuit(boolean decisive) {
    return (bindings, context, left, right) -> {
      Object first = left.eval(bindings, context);
      return TemplateValues.truthy(first) == decisive ? first : right.eval(bindings, context);
    };
  }

  private static AstBinary.Operator operator(BinaryOperator<Object> body) {
    return new AstBinary.SimpleOperator() {
      @Override
      protected Object apply(TypeConverter converter, Object left, Object right) {
        return body.apply(left, right);
      }
    };
  }

  private static boolean same(@Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return left == null && right == null;
    }
    return (left instanceof Number && right instanceof Number)
        ? compare(left, right, true) == 0
        : TemplateValues.toValue(left).equals(TemplateValues.toValue(right));
  }

  /** Numbers by size, lists item by item, and all else as text. */
  static int compare(Object left, Object right, boolean caseSensitive) {
    if (left instanceof Number && right instanceof Number) {
      return new BigDecimal(left.toString()).compareTo(new BigDecimal(right.toString()));
    } else if (left instanceof List<?> first && right instanceof List<?> second) {
      int order = 0;
      for (int i = 0; order == 0 && i < Math.min(first.size(), second.size()); i++) {
        order = compare(first.get(i), second.get(i), caseSensitive);
      }
      return order != 0 ? order : Integer.compare(first.size(), second.size());
    }
    String text = TemplateValues.str(left);
    String other = TemplateValues.str(right);
    return caseSensitive ? text.compareTo(other) : text.compareToIgnoreCase(other);
  }

  static Object plus(Object left, Object right) {
    return NumberOperations.add(CONVERSIONS, left, right);
  }

  private static Object times(Object left, Object right) {
    return (left instanceof String text && right instanceof Number count)
        ? text.repeat(Math.max(0, count.intValue()))
        : NumberOperations.mul(CONVERSIONS, left, right);
  }

  private static Object percent(Object left, Object right) {
    if (left instanceof String pattern) {
      return format(pattern, right instanceof List<?> tuple ? tuple : List.of(right));
    }
    return (left instanceof Long dividend && right instanceof Long divisor)
        ? Math.floorMod(dividend, divisor)
        : NumberOperations.mod(CONVERSIONS, left, right);
  }

  /** Python converts a number to the kind that its place asks for, and Java does not. */
  static String format(String pattern, List<?> arguments) {
    Iterator<?> rest = arguments.iterator();
    return PLACE
        .matcher(pattern)
        .replaceAll(place -> Matcher.quoteReplacement(filled(place.group(), rest)));
  }

  private static String filled(String place, Iterator<?> rest) {
    if (place.equals("%%") || !rest.hasNext()) {
      return String.format(Locale.ROOT, place);
    }
    Object given = rest.next();
    String conversion = place.substring(place.length() - 1);
    Object fitting = TemplateValues.str(given);
    if (given instanceof Number number && "eEfgG".contains(conversion)) {
      fitting = number.doubleValue();
    } else if (given instanceof Number number && "dioxX".contains(conversion)) {
      fitting = number instanceof Double ? number.longValue() : number;
    }
    return String.format(Locale.ROOT, place.replace('i', 'd'), fitting);
  }

  private static final class Conversions extends TruthyTypeConverter {
    private static final long serialVersionUID = 1;

    @Override
    protected String coerceToString(Object value) {
      return TemplateValues.str(value);
    }

    @Override
    protected Boolean coerceToBoolean(Object value) {
      return TemplateValues.truthy(value);
    }
  }
}
