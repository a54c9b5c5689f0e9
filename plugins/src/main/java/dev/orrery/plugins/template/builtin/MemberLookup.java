package dev.orrery.plugins.template.builtin;

import dev.orrery.plugins.template.value.Comparison;
import dev.orrery.plugins.template.value.LazyAttributes;
import dev.orrery.plugins.template.value.Markup;
import dev.orrery.plugins.template.value.NumberValues;
import dev.orrery.plugins.template.value.PythonCallable;
import dev.orrery.plugins.template.value.PythonDict;
import dev.orrery.plugins.template.value.PythonSequence;
import dev.orrery.plugins.template.value.PythonTypes;
import dev.orrery.plugins.template.value.Slices;
import dev.orrery.plugins.template.value.TemplateException;
import dev.orrery.plugins.template.value.Undefined;
import java.util.Optional;
import java.util.Set;

/** {@code a.b} and {@code a['b']}. Each falls back on the other, and then is undefined. */
public final class MemberLookup {
  private static final Set<String> UNSUPPORTED_OF_NUMBERS =
      Set.of(
          "as_integer_ratio",
          "bit_count",
          "conjugate",
          "denominator",
          "from_bytes",
          "fromhex",
          "hex",
          "imag",
          "numerator",
          "real",
          "to_bytes");

  private MemberLookup() {}

  /** As {@code owner.name}. */
  public static Object dot(Object owner, String name) {
    if (owner instanceof PythonDict dict && !DictMethods.ALL.has(name)) {
      return dict.get(name).orElseGet(() -> attribute(dict, name));
    }
    return attribute(owner, name);
  }

  /** As {@code owner['name']}, where the name stands in the template, so an error may repeat it. */
  public static Object written(Object owner, String name) {
    Object found = subscript(owner, name);
    return found instanceof Undefined ? missing(owner, name) : found;
  }

  /** As {@code owner[key]}. */
  public static Object subscript(Object owner, Object key) {
    Optional<Object> item = Optional.empty();
    if (Undefined.refuse(owner) instanceof PythonDict dict && Comparison.isHashable(key)) {
      item = dict.get(key);
    } else if ((owner instanceof PythonSequence || PythonTypes.isText(owner))
        && NumberValues.isInteger(key)) {
      item = Slices.item(owner, NumberValues.index(key));
    }
    Optional<String> name = Optional.of(key).filter(PythonTypes::isText).map(PythonTypes::text);
    return item.or(
            () -> name.map(it -> attribute(owner, it)).filter(it -> !(it instanceof Undefined)))
        // The key is not named, since it may be a part of a secret.
        .orElseGet(() -> new Undefined(PythonTypes.describe(owner) + " has no such item"));
  }

  /** As Python's {@code getattr}, which does not look at a dict's items. */
  static Object attribute(Object owner, String name) {
    if (name.length() > 4 && name.startsWith("__") && name.endsWith("__")) {
      throw TemplateException.unsupported("the attribute '" + name + "'");
    } else if (Undefined.refuse(owner) instanceof LazyAttributes object) {
      return object.get(name);
    }
    Optional<?> found = builtIn(owner, name);
    return found.isPresent() ? found.get() : missing(owner, name);
  }

  public static Undefined missing(Object owner, String name) {
    return new Undefined(PythonTypes.describe(owner) + " has no attribute '" + name + "'");
  }

  private static Optional<?> builtIn(Object owner, String name) {
    if (owner instanceof PythonDict dict) {
      return DictMethods.ALL.method(dict, name);
    } else if (owner instanceof String text) {
      return StringMethods.ALL.method(text, name);
    } else if (owner instanceof Markup markup) {
      return MarkupMethods.method(markup, name);
    } else if (owner instanceof PythonSequence sequence) {
      return SequenceMethods.attribute(sequence, name);
    } else if (NumberValues.isNumber(owner)) {
      return ofNumber(owner, name);
    } else if (owner instanceof PythonDict.View
        && (name.equals("isdisjoint") || name.equals("mapping"))) {
      throw TemplateException.unsupported("the attribute '" + name + "'");
    }
    return Optional.empty();
  }

  private static Optional<PythonCallable> ofNumber(Object number, String name) {
    if (UNSUPPORTED_OF_NUMBERS.contains(name)) {
      throw TemplateException.unsupported("the attribute '" + name + "' of a number");
    } else if (name.equals("is_integer") && number instanceof Double real) {
      return Optional.of(arguments -> real % 1 == 0);
    } else if (name.equals("bit_length") && NumberValues.isInteger(number)) {
      return Optional.of(
          arguments -> NumberValues.of(NumberValues.integer(number).abs().bitLength()));
    }
    return Optional.empty();
  }
}
