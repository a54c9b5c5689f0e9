package dev.orrery.plugins.template.tree;

import dev.orrery.plugins.template.builtin.FunctionTable;
import dev.orrery.plugins.template.value.PythonCallable;
import dev.orrery.plugins.template.value.PythonTypes;
import dev.orrery.plugins.template.value.ValueLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** A part of a template that has a value. */
public sealed interface JinjaExpression {
  Object evaluate(VariableScope scope);

  default boolean holds(VariableScope scope) {
    return PythonTypes.truthy(evaluate(scope));
  }

  /** A string, number, boolean or {@code none}. */
  record Literal(Object value) implements JinjaExpression {
    @Override
    public Object evaluate(VariableScope scope) {
      return value;
    }
  }

  /** {@code a} */
  record Variable(String name) implements JinjaExpression {
    @Override
    public Object evaluate(VariableScope scope) {
      return scope.get(name);
    }
  }

  /** {@code [a, b]}, {@code (a, b)}, {@code a ~ b}, {@code a[b:c]}: made from all of its parts. */
  record Composite(List<JinjaExpression> parts, Function<List<Object>, Object> maker)
      implements JinjaExpression {
    @Override
    public Object evaluate(VariableScope scope) {
      List<Object> values = new ArrayList<>(parts.size());
      for (JinjaExpression part : parts) {
        values.add(part.evaluate(scope));
      }
      return maker.apply(values);
    }
  }

  /** {@code -a}, {@code not a}, {@code a.b} */
  record Unary(UnaryOperator<Object> operator, JinjaExpression operand) implements JinjaExpression {
    @Override
    public Object evaluate(VariableScope scope) {
      return operator.apply(operand.evaluate(scope));
    }
  }

  /** {@code a + b}, {@code a[b]} */
  record Binary(JinjaExpression left, BinaryOperator<Object> operator, JinjaExpression right)
      implements JinjaExpression {
    @Override
    public Object evaluate(VariableScope scope) {
      return operator.apply(left.evaluate(scope), right.evaluate(scope));
    }
  }

  /** {@code a or b}, which {@code a} decides if it is true, and {@code a and b}. */
  record Logical(JinjaExpression left, boolean decidedBy, JinjaExpression right)
      implements JinjaExpression {
    @Override
    public Object evaluate(VariableScope scope) {
      Object first = left.evaluate(scope);
      return PythonTypes.truthy(first) == decidedBy ? first : right.evaluate(scope);
    }
  }

  /** {@code a < b <= c}, with one more operand than operators. */
  record Comparisons(List<JinjaExpression> operands, List<BiPredicate<Object, Object>> operators)
      implements JinjaExpression {
    @Override
    public Object evaluate(VariableScope scope) {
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
  record Conditional(JinjaExpression then, JinjaExpression condition, JinjaExpression otherwise)
      implements JinjaExpression {
    @Override
    public Object evaluate(VariableScope scope) {
      return (condition.holds(scope) ? then : otherwise).evaluate(scope);
    }
  }

  /** {@code a(b)} */
  record Call(JinjaExpression function, ArgumentList arguments) implements JinjaExpression {
    @Override
    public Object evaluate(VariableScope scope) {
      return PythonCallable.from(function.evaluate(scope)).call(arguments.evaluate(scope));
    }
  }

  /** {@code a | b(c)} and {@code a is b(c)} */
  record Application(
      JinjaExpression subject, FunctionTable<Object> functions, String name, ArgumentList arguments)
      implements JinjaExpression {
    @Override
    public Object evaluate(VariableScope scope) {
      Object result = functions.get(name).apply(subject.evaluate(scope), arguments.evaluate(scope));
      if (PythonTypes.isText(result)) {
        ValueLimits.characters(PythonTypes.text(result).length());
      }
      return result;
    }
  }
}
