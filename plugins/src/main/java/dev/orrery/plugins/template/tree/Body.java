package dev.orrery.plugins.template.tree;

import dev.orrery.plugins.template.value.Output;
import dev.orrery.plugins.template.value.TemplateException;
import java.util.List;
import java.util.Set;

/**
 * Statements that have a scope of their own.
 *
 * @param names all that the statements use, outside their inner scopes
 * @param setFirst those that they are sure to set before they read them
 */
public record Body(List<Statement> statements, Set<String> names, Set<String> setFirst) {
  public static final Body EMPTY = new Body(List.of(), Set.of(), Set.of());

  /** What the statements write, in a new scope inside that one. */
  public String render(Scope outer) {
    return renderIn(outer.inner(this));
  }

  String renderIn(Scope own) {
    Output out = new Output();
    run(statements, own, out);
    return out.toString();
  }

  static void run(List<Statement> statements, Scope scope, Output out) {
    for (Statement statement : statements) {
      try {
        statement.run(scope, out);
      } catch (RuntimeException e) {
        throw TemplateException.at(statement.line(), e);
      }
    }
  }
}
