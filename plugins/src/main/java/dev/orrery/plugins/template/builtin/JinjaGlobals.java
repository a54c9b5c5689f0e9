package dev.orrery.plugins.template.builtin;

import dev.orrery.plugins.template.value.CallArguments;
import dev.orrery.plugins.template.value.LazyAttributes;
import dev.orrery.plugins.template.value.None;
import dev.orrery.plugins.template.value.NumberValues;
import dev.orrery.plugins.template.value.PythonCallable;
import dev.orrery.plugins.template.value.PythonDict;
import dev.orrery.plugins.template.value.PythonSequence.Range;
import dev.orrery.plugins.template.value.PythonSequence.Tuple;
import dev.orrery.plugins.template.value.TemplateException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The functions that every template has. */
public final class JinjaGlobals {
  private JinjaGlobals() {}

  /** Attributes that {@code {% set a.b = c %}} can change from within a loop. */
  public static final class Namespace implements LazyAttributes {
    private final PythonDict attributes;

    private Namespace(CallArguments arguments) {
      attributes = PythonDict.of(arguments);
    }

    @Override
    public Object get(String name) {
      return attributes.get(name).orElseGet(() -> MemberLookup.missing(this, name));
    }

    public void set(String name, Object value) {
      attributes.put(name, value);
    }
  }

  public static Map<String, Object> all() {
    Map<String, PythonCallable> functions =
        Map.of(
            "range", JinjaGlobals::range,
            "dict", PythonDict::of,
            "namespace", Namespace::new,
            "cycler", Cycler::new,
            "joiner", Joiner::new,
            "lipsum",
                arguments -> {
                  throw TemplateException.unsupported("the function 'lipsum'");
                });
    return new HashMap<>(functions);
  }

  private static Range range(CallArguments arguments) {
    int count = arguments.positional().size();
    if (count < 1 || count > 3 || !arguments.named().isEmpty()) {
      throw new TemplateException("'range' takes one, two or three integers");
    }
    long[] given = arguments.positional().stream().mapToLong(JinjaGlobals::bound).toArray();
    if (count == 3 && given[2] == 0) {
      throw new TemplateException("the step of a range cannot be zero");
    }
    return count == 1
        ? new Range(0, given[0], 1)
        : new Range(given[0], given[1], count == 3 ? given[2] : 1);
  }

  private static long bound(Object value) {
    if (NumberValues.integer(value).bitLength() > 62) {
      throw TemplateException.unsupported("a range of numbers beyond 2 ** 62");
    }
    return NumberValues.integer(value).longValue();
  }

  /** Gives its items in turn, and then starts again. */
  private static final class Cycler implements LazyAttributes {
    private final List<Object> items;
    private int position;

    Cycler(CallArguments arguments) {
      items = arguments.positional();
      if (items.isEmpty() || !arguments.named().isEmpty()) {
        throw new TemplateException("'cycler' takes one or more items");
      }
    }

    @Override
    public Object get(String name) {
      return switch (name) {
        case "current" -> items.get(position);
        case "items" -> new Tuple(items);
        case "pos" -> NumberValues.of(position);
        case "next" -> (PythonCallable) arguments -> moveTo(position + 1, items.get(position));
        case "reset" -> (PythonCallable) arguments -> moveTo(0, None.NONE);
        default -> MemberLookup.missing(this, name);
      };
    }

    private Object moveTo(int next, Object result) {
      position = next % items.size();
      return result;
    }
  }

  /** Gives its separator on every call but the first. */
  private static final class Joiner implements PythonCallable {
    private final Object separator;
    private boolean used;

    Joiner(CallArguments arguments) {
      separator = arguments.bind("joiner", List.of("sep")).get("sep", ", ");
    }

    @Override
    public Object call(CallArguments arguments) {
      Object result = used ? separator : "";
      used = true;
      return result;
    }
  }
}
