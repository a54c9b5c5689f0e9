package dev.orrery.plugins.ctx;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.spi.plugin.RuntimeProperties;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The words of a {@code ctx} command that follow a map: a path to read or write, or a method.
 *
 * @param kind what errors call an entry
 */
record MapAccess(RuntimeProperties map, String kind) {
  private static final Set<String> METHODS = Set.of("get", "pop", "update");

  static MapAccess readOnly(Value.Dict values) {
    return new MapAccess(new ReadOnly(values), "property");
  }

  CtxMember apply(List<Value> words) {
    if (words.isEmpty()) {
      return new CtxMember.Data(read(ValuePath.WHOLE));
    }
    String first = words.get(0).display();
    List<Value> rest = words.subList(1, words.size());
    if (!rest.isEmpty() && METHODS.contains(first) && map.get(ValuePath.of(first)).isEmpty()) {
      return first.equals("update") ? update(rest) : take(first.equals("pop"), rest);
    } else if (rest.isEmpty()) {
      return new CtxMember.Data(read(ValuePath.parse(first)));
    } else if (rest.size() > 1) {
      throw new CtxException("expected a key and one value; quote a value that has spaces");
    }
    map.set(ValuePath.parse(first), rest.get(0));
    return CtxMember.nothing();
  }

  /** As in Python, the key is no path, and only {@code pop} minds a missing one. */
  private CtxMember take(boolean pop, List<Value> words) {
    CtxArguments given = CtxArguments.bind(List.of("key", "default"), words, Value.Dict.EMPTY);
    ValuePath key = ValuePath.of(given.required("key").display());
    Optional<Value> found = map.get(key);
    if (pop && found.isPresent()) {
      map.remove(key);
    }
    Optional<Value> result = found.or(() -> given.values().get("default"));
    return new CtxMember.Data(
        pop ? result.orElseThrow(() -> absent(key)) : result.orElse(Value.none()));
  }

  private CtxMember update(List<Value> words) {
    if (words.size() > 1 || !(words.get(0) instanceof Value.Dict values)) {
      throw new CtxException("'update' takes one JSON object, such as '@{\"port\": 80}'");
    }
    values.entries().forEach((key, value) -> map.set(ValuePath.of(key), value));
    return CtxMember.nothing();
  }

  private Value read(ValuePath path) {
    return map.get(path).orElseThrow(() -> absent(path));
  }

  private CtxException absent(ValuePath path) {
    return new CtxException("there is no %s '%s'".formatted(kind, path));
  }

  private record ReadOnly(Value.Dict values) implements RuntimeProperties {
    @Override
    public Optional<Value> get(ValuePath path) {
      return path.find(values);
    }

    @Override
    public void set(ValuePath path, Value value) {
      remove(path);
    }

    @Override
    public void remove(ValuePath path) {
      throw new CtxException("only runtime properties can be written; to read, use a.b[0].c");
    }
  }
}
