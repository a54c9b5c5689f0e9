package dev.orrery.plugins.template;

import dev.orrery.plugins.template.syntax.StatementParser;
import dev.orrery.plugins.template.tree.VariableScope;
import dev.orrery.plugins.template.value.LazyAttributes;
import dev.orrery.plugins.template.value.PythonTypes;
import dev.orrery.plugins.template.value.TemplateException;
import java.util.Map;
import org.apache.commons.lang3.Strings;

/** Renders templates as Jinja2 3.1 does with its default settings, which are Cloudify's. */
public final class Jinja {
  private Jinja() {}

  /**
   * Renders a template. Its variables come from {@link PythonTypes#of}, or are {@link
   * LazyAttributes}.
   *
   * @throws IllegalArgumentException with the line and the reason, if the template is wrong
   */
  public static String render(String name, String template, Map<String, Object> variables) {
    try {
      return StatementParser.parse(Strings.CS.removeStart(template, "\uFEFF"))
          .render(VariableScope.of(variables));
    } catch (TemplateException e) {
      throw new IllegalArgumentException(
          "%s, line %d: %s".formatted(name, e.line(), e.getMessage()), e);
    } catch (StackOverflowError e) {
      throw new IllegalArgumentException(
          name + ": a value that holds itself, or nesting this deep, is not supported", e);
    }
  }
}
