package dev.orrery.plugins.template.builtin;

import dev.orrery.plugins.template.value.Arguments;
import dev.orrery.plugins.template.value.Callable;
import dev.orrery.plugins.template.value.Markup;
import dev.orrery.plugins.template.value.Numbers;
import dev.orrery.plugins.template.value.Sequence;
import dev.orrery.plugins.template.value.Sequence.Items;
import dev.orrery.plugins.template.value.Sequence.Tuple;
import dev.orrery.plugins.template.value.TemplateException;
import dev.orrery.plugins.template.value.Types;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The methods of escaped text: those of a string, whose results are escaped text too. */
final class MarkupMethods {
  private static final Set<String> UNSUPPORTED =
      Set.of("escape", "format", "format_map", "join", "striptags", "unescape");

  private MarkupMethods() {}

  static Optional<Callable> method(Markup markup, String name) {
    if (UNSUPPORTED.contains(name)) {
      throw TemplateException.unsupported("the method '" + name + "' of escaped text");
    }
    return StringMethods.ALL
        .method(markup.text(), name)
        .map(method -> arguments -> marked(name, arguments, method.call(arguments)));
  }

  private static Object marked(String name, Arguments arguments, Object result) {
    if (result instanceof Sequence parts && name.contains("split")) {
      return Items.copyOf(markedItems(parts));
    } else if (Numbers.isNumber(result)) {
      return result;
    }
    // Which arguments are escaped first depends on the version of Python's MarkupSafe.
    for (Object argument : arguments.positional()) {
      if (argument instanceof String text && !Markup.escape(text).text().equals(text)) {
        throw TemplateException.unsupported(
            "the method '" + name + "' of escaped text, with quotes, '&', '<' or '>',");
      }
    }
    return result instanceof Sequence parts
        ? new Tuple(markedItems(parts))
        : new Markup(Types.text(result));
  }

  private static List<Object> markedItems(Sequence parts) {
    return parts.items().stream().<Object>map(part -> new Markup(Types.text(part))).toList();
  }
}
