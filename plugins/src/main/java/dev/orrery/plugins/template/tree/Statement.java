package dev.orrery.plugins.template.tree;

import dev.orrery.plugins.template.value.Arguments;
import dev.orrery.plugins.template.value.Callable;
import dev.orrery.plugins.template.value.Output;
import dev.orrery.plugins.template.value.Printer;
import dev.orrery.plugins.template.value.TemplateException;
import dev.orrery.plugins.template.value.Types;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A part of a template that writes text or sets variables. */
public sealed interface Statement {
  /** The variable that holds a block's text for its filters. No template can spell it. */
  String CAPTURED = "captured text";

  int line();

  void run(Scope scope, Output out);

  /** {@code {{ a }}}, and the text between tags. */
  record Print(int line, Expression value) implements Statement {
    @Override
    public void run(Scope scope, Output out) {
      out.add(Printer.str(value.evaluate(scope)));
    }
  }

  /** {@code if}. An {@code elif} is another one in {@code otherwise}. */
  record If(int line, Expression condition, List<Statement> then, List<Statement> otherwise)
      implements Statement {
    @Override
    public void run(Scope scope, Output out) {
      Body.run(condition.holds(scope) ? then : otherwise, scope, out);
    }
  }

  /** {@code for} */
  record For(
      int line,
      Target target,
      Expression items,
      Optional<Expression> condition,
      boolean recursive,
      Body body,
      Body otherwise)
      implements Statement {
    @Override
    public void run(Scope scope, Output out) {
      new Loop(this, scope, items.evaluate(scope), 0).run(out);
    }
  }

  /** {@code set a = b} */
  record Assign(int line, Target target, Expression value) implements Statement {
    @Override
    public void run(Scope scope, Output out) {
      target.assign(scope, value.evaluate(scope));
    }
  }

  /** A filter block, or with a target a set block. Its filters read {@link #CAPTURED}. */
  record Capture(int line, Optional<Target> target, Expression filters, Body body)
      implements Statement {
    @Override
    public void run(Scope scope, Output out) {
      Scope inner = scope.inner(body);
      inner.set(CAPTURED, body.renderIn(inner));
      Object result = filters.evaluate(inner);
      target.ifPresentOrElse(to -> to.assign(scope, result), () -> out.add(Types.text(result)));
    }
  }

  /** {@code with}, whose values do not see each other. */
  record With(int line, List<Assign> assignments, Body body) implements Statement {
    @Override
    public void run(Scope scope, Output out) {
      Scope inner = scope.inner(body);
      assignments.forEach(each -> each.target().assign(inner, each.value().evaluate(scope)));
      Body.run(body.statements(), inner, out);
    }
  }

  /** {@code macro} */
  record Define(int line, Macro macro) implements Statement {
    @Override
    public void run(Scope scope, Output out) {
      scope.set(macro.name(), macro.in(scope));
    }
  }

  /** {@code call} */
  record CallBlock(int line, Expression.Call call, Macro caller) implements Statement {
    @Override
    public void run(Scope scope, Output out) {
      Callable function = Callable.from(call.function().evaluate(scope));
      Arguments given = call.arguments().evaluate(scope);
      Map<String, Object> named = new LinkedHashMap<>(given.named());
      named.put("caller", caller.in(scope));
      out.add(Types.text(function.call(new Arguments(given.positional(), named))));
    }
  }

  /** {@code block}, which no other template can replace. */
  record Block(int line, boolean scoped, Body body) implements Statement {
    @Override
    public void run(Scope scope, Output out) {
      Body.run(body.statements(), scope.forBlock(scoped).inner(body), out);
    }
  }

  /** {@code include} and its like, which fail only if they are reached. */
  record Load(int line, String tag) implements Statement {
    @Override
    public void run(Scope scope, Output out) {
      throw new TemplateException(
          "'%s' is not supported: a template cannot load another".formatted(tag));
    }
  }
}
