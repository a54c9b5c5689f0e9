package dev.orrery.plugins.template.tree;

import dev.orrery.plugins.template.value.BoundedOutput;
import dev.orrery.plugins.template.value.TemplateException;
import java.util.List;
import java.util.Set;

/**
 * Statements that have a scope of their own.
 *
 * @param names all that the statements use, outside their inner scopes
 * @param setFirst those that they are sure to set before they read them
 */
public record ScopedBody(List<Statement> statements, Set<String> names, Set<String> setFirst) {
  public static final ScopedBody EMPTY = new ScopedBody(List.of(), Set.of(), Set.of());

  /** What the statements write, in a new scope inside that one. */
  public String render(VariableScope outer) {
    return renderIn(outer.inner(this));
  }

  String renderIn(VariableScope own) {
    BoundedOutput out = new BoundedOutput();
    run(statements, own, out);
    return out.toString();
  }

  static void run(List<Statement> statements, VariableScope scope, BoundedOutput out) {
    for (Statement statement : statements) {
      try {
        statement.run(scope, out);
      } catch (RuntimeException e) {
        throw TemplateException.at(statement.line(), e);
      }
    }
  }
}
