package dev.orrery.plugins.ctx;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.text.PythonText;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The arguments of a call, by parameter name. Null counts as not given. */
public record CtxArguments(Value.Dict values) {
  static CtxArguments bind(List<String> parameters, List<Value> positional, Value.Dict named) {
    if (positional.size() > parameters.size()) {
      throw new CtxException(
          "%d arguments are too many for the parameters %s; quote text that has spaces"
              .formatted(positional.size(), parameters));
    }
    Value.Dict values = named;
    for (int i = 0; i < positional.size(); i++) {
      if (named.get(parameters.get(i)).isPresent()) {
        throw new CtxException("'%s' is given twice".formatted(parameters.get(i)));
      }
      values = values.with(parameters.get(i), positional.get(i));
    }
    return new CtxArguments(values);
  }

  /** The fields of a request, or of a part of one. */
  public static CtxArguments in(Value fields) {
    if (fields instanceof Value.Dict dict) {
      return new CtxArguments(dict);
    }
    throw new CtxException("expected a JSON object, not a value of type " + fields.kind());
  }

  public Optional<Value> optional(String name) {
    return values.get(name).filter(value -> !(value instanceof Value.Null));
  }

  Value required(String name) {
    return values.get(name).orElseThrow(() -> new CtxException("'%s' is missing".formatted(name)));
  }

  /** Any value, as Python would print it. */
  String message(String otherwise) {
    return optional("message").map(PythonText::str).orElse(otherwise);
  }

  public String text(String name) {
    if (required(name) instanceof Value.Text text) {
      return text.value();
    }
    throw mistyped(name, "a string");
  }

  public Optional<String> optionalText(String name) {
    return optional(name).map(given -> text(name));
  }

  public Value.Dict dict(String name) {
    if (optional(name).orElse(Value.Dict.EMPTY) instanceof Value.Dict dict) {
      return dict;
    }
    throw mistyped(name, "a dict");
  }

  public List<Value> list(String name) {
    if (required(name) instanceof Value.Items items) {
      return items.values();
    }
    throw mistyped(name, "a list");
  }

  public int integer(String name) {
    if (required(name) instanceof Value.Int number && number.value().bitLength() < Integer.SIZE) {
      return number.value().intValue();
    }
    throw mistyped(name, "an integer");
  }

  public boolean flag(String name) {
    return optional(name).filter(Value::truthy).isPresent();
  }

  /** The items of a list that may be left out, as text. */
  public List<String> texts(String name) {
    return optional(name).isEmpty() ? List.of() : list(name).stream().map(Value::display).toList();
  }

  /** Takes {@code 30} as well as {@code @30}. */
  Optional<Duration> seconds(String name) {
    Optional<String> given = optional(name).map(Value::display);
    if (given.isPresent() && !given.get().matches("\\d+(\\.\\d+)?(E-?\\d+)?")) {
      throw mistyped(name, "a number of seconds");
    }
    return given.map(seconds -> Duration.ofMillis(Math.round(Double.parseDouble(seconds) * 1000)));
  }

  private CtxException mistyped(String name, String expected) {
    return new CtxException(
        "'%s' must be %s, not %s".formatted(name, expected, PythonText.repr(required(name))));
  }
}
