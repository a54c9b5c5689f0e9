package dev.orrery.plugins.template.tree;

import dev.orrery.plugins.template.builtin.Functions;
import dev.orrery.plugins.template.value.Callable;
import dev.orrery.plugins.template.value.Limits;
import dev.orrery.plugins.template.value.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** A part of a template that has a value. */
public sealed interface Expression {
  Object evaluate(Scope scope);

  default boolean holds(Scope scope) {
    return Types.truthy(evaluate(scope));
  }

  /** A string, number, boolean or {@code none}. */
  record Literal(Object value) implements Expression {
    @Override
    public Object evaluate(Scope scope) {
      return value;
    }
  }

  /** {@code a} */
  record Variable(String name) implements Expression {
    @Override
    public Object evaluate(Scope scope) {
      return scope.get(name);
    }
  }

  /** {@code [a, b]}, {@code (a, b)}, {@code a ~ b}, {@code a[b:c]}: made from all of its parts. */
  record Composite(List<Expression> parts, Function<List<Object>, Object> maker)
      implements Expression {
    @Override
    public Object evaluate(Scope scope) {
      List<Object> values = new ArrayList<>(parts.size());
      for (Expression part : parts) {
        values.add(part.evaluate(scope));
      }
      return maker.apply(values);
    }
  }

  /** {@code -a}, {@code not a}, {@code a.b} */
  record Unary(UnaryOperator<Object> operator, Expression operand) implements Expression {
    @Override
    public Object evaluate(Scope scope) {
      return operator.apply(operand.evaluate(scope));
    }
  }

  /** {@code a + b}, {@code a[b]} */
  record Binary(Expression left, BinaryOperator<Object> operator, Expression right)
      implements Expression {
    @Override
    public Object evaluate(Scope scope) {
      return operator.apply(left.evaluate(scope), right.evaluate(scope));
    }
  }

  /** {@code a or b}, which {@code a} decides if it is true, and {@code a and b}. */
  record Logical(Expression left, boolean decidedBy, Expression right) implements Expression {
    @Override
    public Object evaluate(Scope scope) {
      Object first = left.evaluate(scope);
      return Types.truthy(first) == decidedBy ? first : right.evaluate(scope);
    }
  }

  /** {@code a < b <= c}, with one more operand than operators. */
  record Comparisons(List<Expression> operands, List<BiPredicate<Object, Object>> operators)
      implements Expression {
    @Override
    public Object evaluate(Scope scope) {
      Object left = operands.get(0).evaluate(scope);
      for (int i = 0; i < operators.size(); i++) {
        Object right = operands.get(i + 1).evaluate(scope);
        if (!operators.get(i).test(left, right)) {
          return false;
        }
        left = right;
      }
      return true;
    }
  }

  /** {@code a if b else c} */
  record Conditional(Expression then, Expression condition, Expression otherwise)
      implements Expression {
    @Override
    public Object evaluate(Scope scope) {
      return (condition.holds(scope) ? then : otherwise).evaluate(scope);
    }
  }

  /** {@code a(b)} */
  record Call(Expression function, ArgumentList arguments) implements Expression {
    @Override
    public Object evaluate(Scope scope) {
      return Callable.from(function.evaluate(scope)).call(arguments.evaluate(scope));
    }
  }

  /** {@code a | b(c)} and {@code a is b(c)} */
  record Application(
      Expression subject, Functions<Object> functions, String name, ArgumentList arguments)
      implements Expression {
    @Override
    public Object evaluate(Scope scope) {
      Object result = functions.get(name).apply(subject.evaluate(scope), arguments.evaluate(scope));
      if (Types.isText(result)) {
        Limits.characters(Types.text(result).length());
      }
      return result;
    }
  }
}
