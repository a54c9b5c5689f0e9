package dev.orrery.plugins.template.tree;

import dev.orrery.plugins.template.value.BoundedOutput;
import dev.orrery.plugins.template.value.CallArguments;
import dev.orrery.plugins.template.value.PythonCallable;
import dev.orrery.plugins.template.value.PythonTypes;
import dev.orrery.plugins.template.value.TemplateException;
import dev.orrery.plugins.template.value.ValuePrinter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A part of a template that writes text or sets variables. */
public sealed interface Statement {
  /** The variable that holds a block's text for its filters. No template can spell it. */
  String CAPTURED = "captured text";

  int line();

  void run(VariableScope scope, BoundedOutput out);

  /** {@code {{ a }}}, and the text between tags. */
  record Print(int line, JinjaExpression value) implements Statement {
    @Override
    public void run(VariableScope scope, BoundedOutput out) {
      out.add(ValuePrinter.str(value.evaluate(scope)));
    }
  }

  /** {@code if}. An {@code elif} is another one in {@code otherwise}. */
  record If(int line, JinjaExpression condition, List<Statement> then, List<Statement> otherwise)
      implements Statement {
    @Override
    public void run(VariableScope scope, BoundedOutput out) {
      ScopedBody.run(condition.holds(scope) ? then : otherwise, scope, out);
    }
  }

  /** {@code for} */
  record For(
      int line,
      AssignmentTarget target,
      JinjaExpression items,
      Optional<JinjaExpression> condition,
      boolean recursive,
      ScopedBody body,
      ScopedBody otherwise)
      implements Statement {
    @Override
    public void run(VariableScope scope, BoundedOutput out) {
      new ForLoop(this, scope, items.evaluate(scope), 0).run(out);
    }
  }

  /** {@code set a = b} */
  record Assign(int line, AssignmentTarget target, JinjaExpression value) implements Statement {
    @Override
    public void run(VariableScope scope, BoundedOutput out) {
      target.assign(scope, value.evaluate(scope));
    }
  }

  /** A filter block, or with a target a set block. Its filters read {@link #CAPTURED}. */
  record Capture(
      int line, Optional<AssignmentTarget> target, JinjaExpression filters, ScopedBody body)
      implements Statement {
    @Override
    public void run(VariableScope scope, BoundedOutput out) {
      VariableScope inner = scope.inner(body);
      inner.set(CAPTURED, body.renderIn(inner));
      Object result = filters.evaluate(inner);
      target.ifPresentOrElse(
          to -> to.assign(scope, result), () -> out.add(PythonTypes.text(result)));
    }
  }

  /** {@code with}, whose values do not see each other. */
  record With(int line, List<Assign> assignments, ScopedBody body) implements Statement {
    @Override
    public void run(VariableScope scope, BoundedOutput out) {
      VariableScope inner = scope.inner(body);
      assignments.forEach(each -> each.target().assign(inner, each.value().evaluate(scope)));
      ScopedBody.run(body.statements(), inner, out);
    }
  }

  /** {@code macro} */
  record Define(int line, Macro macro) implements Statement {
    @Override
    public void run(VariableScope scope, BoundedOutput out) {
      scope.set(macro.name(), macro.in(scope));
    }
  }

  /** {@code call} */
  record CallBlock(int line, JinjaExpression.Call call, Macro caller) implements Statement {
    @Override
    public void run(VariableScope scope, BoundedOutput out) {
      PythonCallable function = PythonCallable.from(call.function().evaluate(scope));
      CallArguments given = call.arguments().evaluate(scope);
      Map<String, Object> named = new LinkedHashMap<>(given.named());
      named.put("caller", caller.in(scope));
      out.add(PythonTypes.text(function.call(new CallArguments(given.positional(), named))));
    }
  }

  /** {@code block}, which no other template can replace. */
  record Block(int line, boolean scoped, ScopedBody body) implements Statement {
    @Override
    public void run(VariableScope scope, BoundedOutput out) {
      ScopedBody.run(body.statements(), scope.forBlock(scoped).inner(body), out);
    }
  }

  /** {@code include} and its like, which fail only if they are reached. */
  record Load(int line, String tag) implements Statement {
    @Override
    public void run(VariableScope scope, BoundedOutput out) {
      throw new TemplateException(
          "'%s' is not supported: a template cannot load another".formatted(tag));
    }
  }
}
