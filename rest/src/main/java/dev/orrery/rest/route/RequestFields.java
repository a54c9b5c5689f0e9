package dev.orrery.rest.route;

import dev.orrery.api.Arguments;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * What a client sent, read by name and type. A null counts as absent, and a wrong type is a 400.
 */
public record RequestFields(Value.Dict values) {
  public static RequestFields parse(String json) {
    try {
      if ((json.isBlank() ? Value.Dict.EMPTY : ValueJson.parseInput(json))
          instanceof Value.Dict object) {
        if (Sensitives.encryptedIn(object).isPresent()) {
          throw ApiError.bad("the key 'orrery:encrypted' is reserved");
        }
        return new RequestFields(object);
      }
      throw ApiError.bad("the body must be a JSON object");
    } catch (ValueJson.BeyondLimits e) {
      throw ApiError.bad(String.valueOf(e.getMessage()));
    } catch (IllegalArgumentException e) {
      // The parser's own words would quote the body, which may hold a secret.
      throw ApiError.bad("the body is not valid JSON");
    }
  }

  public Optional<Value> get(String name) {
    return values.get(name).filter(value -> !(value instanceof Value.Null));
  }

  private <T extends Value> Optional<T> get(String name, Class<T> type, String what) {
    return get(name).map(value -> as(type, value, name, what));
  }

  private static <T> T as(Class<T> type, Value value, String name, String what) {
    if (value instanceof Value.Sensitive) {
      throw ApiError.bad("'%s' may not hold a sensitive value".formatted(name));
    }
    if (!type.isInstance(value)) {
      throw wrong(name, what);
    }
    return type.cast(value);
  }

  public Optional<String> text(String name) {
    return get(name, Value.Text.class, "a string").map(Value.Text::value);
  }

  public String required(String name) {
    return text(name).orElseThrow(() -> missing(name));
  }

  /** Clients send true, "true" and "True". */
  public Optional<Boolean> flag(String name) {
    return get(name)
        .map(
            value ->
                switch (value.display().toLowerCase(Locale.ROOT)) {
                  case "true" -> true;
                  case "false" -> false;
                  default -> throw wrong(name, "true or false");
                });
  }

  public boolean isOn(String name) {
    return flag(name).orElse(false);
  }

  /** A whole number from zero on, also as text. */
  public Optional<Long> number(String name) {
    return get(name)
        .map(Value::display)
        .map(
            digits -> {
              if (!digits.matches("[0-9]{1,18}")) {
                throw wrong(name, "a whole number, 0 or more");
              }
              return Long.valueOf(digits);
            });
  }

  /** The same, where more than an int holds is as good as any other huge number. */
  public Optional<Integer> count(String name) {
    return number(name).map(number -> (int) Math.min(number, Integer.MAX_VALUE));
  }

  public Optional<Value.Dict> object(String name) {
    return get(name, Value.Dict.class, "an object");
  }

  /** Inputs or parameters, in which a text is read as its declared type. */
  public Arguments arguments(String name) {
    return Arguments.ofTexts(object(name).orElse(Value.Dict.EMPTY));
  }

  public Optional<List<String>> texts(String name) {
    return items(name, Value.Text.class, "a list of strings")
        .map(all -> all.stream().map(Value.Text::value).toList());
  }

  public Optional<List<RequestFields>> objects(String name) {
    return items(name, Value.Dict.class, "a list of objects")
        .map(all -> all.stream().map(RequestFields::new).toList());
  }

  private <T> Optional<List<T>> items(String name, Class<T> type, String what) {
    return get(name, Value.Items.class, what)
        .map(all -> all.values().stream().map(each -> as(type, each, name, what)).toList());
  }

  /** Refuses each of these that asks for anything. */
  public void refuse(String... names) {
    for (String name : names) {
      if (get(name)
          .filter(Value::truthy)
          .filter(value -> !value.display().equalsIgnoreCase("false"))
          .isPresent()) {
        throw ApiError.bad("'%s' is not supported".formatted(name));
      }
    }
  }

  public static ApiError missing(String name) {
    return ApiError.bad("'%s' is needed".formatted(name));
  }

  private static ApiError wrong(String name, String what) {
    return ApiError.bad("'%s' must be %s".formatted(name, what));
  }
}
