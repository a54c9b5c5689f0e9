package dev.orrery.plugins.template.tree;

import dev.orrery.plugins.template.builtin.JinjaGlobals;
import dev.orrery.plugins.template.value.Undefined;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The variables of the template, of one turn of a loop, of one call of a macro, or the like. */
public final class VariableScope {
  private final @Nullable VariableScope outer;
  private final Map<String, Object> variables;
  private final ScopedBody body;
  private final RenderBudget budget;

  private VariableScope(
      @Nullable VariableScope outer,
      Map<String, Object> variables,
      ScopedBody body,
      RenderBudget budget) {
    this.outer = outer;
    this.variables = variables;
    this.body = body;
    this.budget = budget;
  }

  /** The scope around a whole template. */
  public static VariableScope of(Map<String, Object> given) {
    Map<String, Object> variables = JinjaGlobals.all();
    variables.putAll(given);
    return new VariableScope(null, variables, ScopedBody.EMPTY, new RenderBudget());
  }

  VariableScope inner(ScopedBody inner) {
    return new VariableScope(this, new HashMap<>(), inner, budget);
  }

  /** A copy of what a {@code block} sees: the template's variables, or all if it is scoped. */
  VariableScope forBlock(boolean scoped) {
    if (outer == null) {
      return new VariableScope(null, new HashMap<>(variables), ScopedBody.EMPTY, budget);
    }
    VariableScope copy = outer.forBlock(scoped);
    if (scoped || outer.outer == null) {
      copy.variables.putAll(variables);
    }
    return copy;
  }

  RenderBudget budget() {
    return budget;
  }

  void set(String name, Object value) {
    variables.put(name, value);
  }

  Object get(String name) {
    for (VariableScope scope = this; scope != null; scope = scope.outer) {
      Object value = scope.variables.get(name);
      if (value != null) {
        return value;
      } else if (scope.hides(name)) {
        break;
      }
    }
    return Undefined.named(name);
  }

  /**
   * In Jinja, a name that a scope sets before it reads it hides the given variable from the start
   * of that scope, unless a scope further out uses the name too.
   */
  private boolean hides(String name) {
    if (!body.setFirst().contains(name)) {
      return false;
    }
    for (VariableScope scope = outer; scope != null; scope = scope.outer) {
      if (scope.body.names().contains(name)) {
        return false;
      }
    }
    return true;
  }
}
