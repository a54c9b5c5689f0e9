package dev.orrery.plugins.template;

import static java.util.stream.Collectors.toCollection;

import com.hubspot.jinjava.util.ObjectTruthValue;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.text.PythonText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Between users' values and the Java objects that Jinjava works on. */
public final class TemplateValues {
  private TemplateValues() {}

  /** A copy that a template may change. */
  public static Object of(Value value) {
    if (value instanceof Value.Text text) {
      return text.value();
    } else if (value instanceof Value.Bool bool) {
      return bool.value();
    } else if (value instanceof Value.Int number) {
      return number.value().bitLength() < Long.SIZE ? number.value().longValue() : number.value();
    } else if (value instanceof Value.Real number) {
      return number.value();
    } else if (value instanceof Value.Items items) {
      return items.values().stream().map(TemplateValues::of).collect(toCollection(ArrayList::new));
    } else if (value instanceof Value.Dict dict) {
      Map<String, Object> copy = new LinkedHashMap<>();
      dict.entries().forEach((key, item) -> copy.put(key, of(item)));
      return copy;
    }
    return None.NONE;
  }

  static Value toValue(@Nullable Object object) {
    if (object == null || object instanceof None) {
      return Value.none();
    } else if (object instanceof Boolean bool) {
      return Value.of(bool);
    } else if (object instanceof Number number) {
      return number instanceof Double || number instanceof Float || number instanceof BigDecimal
          ? Value.of(Double.parseDouble(number.toString()))
          : new Value.Int(new BigInteger(number.toString()));
    } else if (object instanceof Map<?, ?> map) {
      Map<String, Value> entries = new LinkedHashMap<>();
      map.forEach((key, item) -> entries.put(str(key), toValue(item)));
      return new Value.Dict(entries);
    } else if (object instanceof Collection<?> || object instanceof Object[]) {
      return new Value.Items(items(object).stream().map(TemplateValues::toValue).toList());
    }
    return Value.of(object.toString());
  }

  /** What {@code {{ object }}} prints. */
  static String str(@Nullable Object object) {
    return object == null ? "" : PythonText.str(toValue(object));
  }

  /** Jinjava alone takes the text "false" for false. */
  static boolean truthy(@Nullable Object object) {
    return object instanceof String text ? !text.isEmpty() : ObjectTruthValue.evaluate(object);
  }

  /** What a loop over the object would see. */
  static List<Object> items(@Nullable Object object) {
    List<Object> items = new ArrayList<>();
    if (object instanceof Map<?, ?> map) {
      items.addAll(map.keySet());
    } else if (object instanceof Iterable<?> iterable) {
      iterable.forEach(items::add);
    } else if (object instanceof Map.Entry<?, ?> pair) {
      items.addAll(Arrays.asList(pair.getKey(), pair.getValue()));
    } else if (object instanceof Iterator<?> iterator) {
      iterator.forEachRemaining(items::add);
    } else if (object instanceof Object[] array) {
      items.addAll(Arrays.asList(array));
    } else {
      str(object).codePoints().mapToObj(Character::toString).forEach(items::add);
    }
    return items;
  }
}
