package dev.orrery.plugins.template.builtin;

import dev.orrery.plugins.template.value.CallArguments;
import dev.orrery.plugins.template.value.Markup;
import dev.orrery.plugins.template.value.NumberValues;
import dev.orrery.plugins.template.value.PythonCallable;
import dev.orrery.plugins.template.value.PythonSequence;
import dev.orrery.plugins.template.value.PythonSequence.Items;
import dev.orrery.plugins.template.value.PythonSequence.Tuple;
import dev.orrery.plugins.template.value.PythonTypes;
import dev.orrery.plugins.template.value.TemplateException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The methods of escaped text: those of a string, whose results are escaped text too. */
final class MarkupMethods {
  private static final Set<String> UNSUPPORTED =
      Set.of("escape", "format", "format_map", "join", "striptags", "unescape");

  private MarkupMethods() {}

  static Optional<PythonCallable> method(Markup markup, String name) {
    if (UNSUPPORTED.contains(name)) {
      throw TemplateException.unsupported("the method '" + name + "' of escaped text");
    }
    return StringMethods.ALL
        .method(markup.text(), name)
        .map(method -> arguments -> marked(name, arguments, method.call(arguments)));
  }

  private static Object marked(String name, CallArguments arguments, Object result) {
    if (result instanceof PythonSequence parts && name.contains("split")) {
      return Items.copyOf(markedItems(parts));
    } else if (NumberValues.isNumber(result)) {
      return result;
    }
    // Which arguments are escaped first depends on the version of Python's MarkupSafe.
    for (Object argument : arguments.positional()) {
      if (argument instanceof String text && !Markup.escape(text).text().equals(text)) {
        throw TemplateException.unsupported(
            "the method '" + name + "' of escaped text, with quotes, '&', '<' or '>',");
      }
    }
    return result instanceof PythonSequence parts
        ? new Tuple(markedItems(parts))
        : new Markup(PythonTypes.text(result));
  }

  private static List<Object> markedItems(PythonSequence parts) {
    return parts.items().stream().<Object>map(part -> new Markup(PythonTypes.text(part))).toList();
  }
}
