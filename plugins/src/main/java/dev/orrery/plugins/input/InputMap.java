package dev.orrery.plugins.input;

import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.spi.plugin.InstanceHandle;
import dev.orrery.spi.plugin.Invocation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A map of properties or inputs, read by name. What is null or empty counts as not given.
 *
 * @param place says where it stands, in messages
 */
public record InputMap(String place, Value.Dict values) {
  public static InputMap propertiesOf(InstanceHandle instance) {
    return new InputMap("", instance.properties());
  }

  public static InputMap inputsOf(Invocation call) {
    return new InputMap("", call.inputs());
  }

  public static InputMap providerContextOf(Invocation call) {
    return new InputMap("the provider context's ", call.providerContext());
  }

  /** Other values, which stand in the same place. */
  public InputMap holding(Value.Dict others) {
    return new InputMap(place, others);
  }

  /** The same values, of which some have other names. */
  public InputMap renamed(Map<String, String> newNames) {
    Map<String, Value> renamed = new LinkedHashMap<>();
    values
        .entries()
        .forEach((name, value) -> renamed.put(newNames.getOrDefault(name, name), value));
    return holding(new Value.Dict(renamed));
  }

  /** Without null, and without empty texts, lists and maps, which data types fill in. */
  public InputMap withoutBlanks() {
    Map<String, Value> kept = new LinkedHashMap<>(values.entries());
    kept.values()
        .removeIf(
            value ->
                !(value.truthy() || value instanceof Value.Bool || value instanceof Value.Int));
    return holding(new Value.Dict(kept));
  }

  public Optional<Value> get(String name) {
    return values.get(name).filter(Value::truthy);
  }

  public boolean isOn(String name) {
    return get(name).isPresent();
  }

  public Optional<String> text(String name) {
    return get(name).map(Value::display);
  }

  /** The text under the first of these names that is given. */
  public Optional<String> firstText(Stream<String> names) {
    return names.flatMap(name -> text(name).stream()).findFirst();
  }

  public String required(String name) {
    return text(name).orElseThrow(() -> wrong(name, "needs a value"));
  }

  /** As {@link #text}, where a number or a map would be a mistake. */
  public Optional<String> string(String name) {
    return typed(name, Value.Text.class, "must be a string").map(Value.Text::value);
  }

  /** As {@link #isOn}, where false differs from not given. */
  public Optional<Boolean> flag(String name) {
    return typed(name, Value.Bool.class, "must be true or false").map(Value.Bool::value);
  }

  private <T extends Value> Optional<T> typed(String name, Class<T> type, String problem) {
    Optional<Value> given = stated(name);
    if (given.isPresent() && !type.isInstance(given.get())) {
      throw wrong(name, problem);
    }
    return given.map(type::cast);
  }

  /** Unlike {@link #get}, it keeps zero and false. */
  private Optional<Value> stated(String name) {
    return values
        .get(name)
        .filter(value -> !(value instanceof Value.Null || value.equals(Value.of(""))));
  }

  public InputMap map(String name) {
    if (get(name).orElse(Value.Dict.EMPTY) instanceof Value.Dict map) {
      return new InputMap(place + name + ".", map);
    }
    throw wrong(name, "must be a map");
  }

  public List<Value> list(String name) {
    if (get(name).orElse(new Value.Items(List.of())) instanceof Value.Items list) {
      return list.values();
    }
    throw wrong(name, "must be a list");
  }

  /** A list of maps. */
  public List<InputMap> maps(String name) {

    List<InputMap> maps = new ArrayList<>();
    for (Value item : list(name)) {
      String indexed = name + "[" + maps.size() + "]";
      if (!(item instanceof Value.Dict map)) {
        throw wrong(indexed, "must be a map");
      }
      maps.add(new InputMap(place + indexed + ".", map));
    }
    return maps;
  }

  /** A list of texts. */
  public List<String> texts(String name) {
    return list(name).stream().map(Value::display).toList();
  }

  public Optional<Duration> seconds(String name) {
    try {
      return stated(name)
          .map(value -> Duration.ofMillis(Math.round(Double.parseDouble(value.display()) * 1000)));
    } catch (NumberFormatException e) {
      throw wrong(name, "must be a number of seconds");
    }
  }

  public Optional<Integer> count(String name) {
    if (text(name).filter(text -> !text.matches("\\d{1,9}")).isPresent()) {
      throw wrong(name, "must be a whole number");
    }
    return text(name).map(Integer::valueOf);
  }

  /** Refuses each of these that is given. */
  public void refuse(String why, String... names) {
    for (String name : names) {
      if (get(name).filter(InputMap::saysSomething).isPresent()) {
        throw Refusal.unsupported("%s%s is not supported: %s".formatted(place, name, why));
      }
    }
  }

  /** A data type fills a map with empty defaults. */
  private static boolean saysSomething(Value value) {
    return value instanceof Value.Dict map
        ? map.entries().values().stream().anyMatch(InputMap::saysSomething)
        : value.truthy();
  }

  public BadInput wrong(String name, String problem) {
    return new BadInput(place + name + " " + problem);
  }
}
