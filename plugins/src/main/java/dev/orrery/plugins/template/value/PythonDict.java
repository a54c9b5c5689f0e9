package dev.orrery.plugins.template.value;

import dev.orrery.plugins.template.value.PythonSequence.Tuple;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A dict. Its keys keep their order, and {@code 1}, {@code 1.0} and {@code True} are one key. */
public final class PythonDict {
  private final Map<Object, Entry> entries = new LinkedHashMap<>();
  private boolean readOnly;

  /** A key, as it was first given, and its value. */
  public record Entry(Object key, Object value) {
    public Tuple pair() {
      return Tuple.of(key, value);
    }
  }

  /** The {@code keys}, {@code values} or {@code items} of a dict, which follow its changes. */
  public record View(PythonDict dict, String name, Function<Entry, Object> part) {}

  /** As {@code dict(...)}: from a dict or from pairs, and from named arguments. */
  public static PythonDict of(CallArguments arguments) {
    if (arguments.positional().size() > 1) {
      throw new TemplateException("a dict is made from at most one dict or list of pairs");
    }
    PythonDict made = new PythonDict();
    for (Object source : arguments.positional()) {
      if (Undefined.refuse(source) instanceof PythonDict dict) {
        made.putAll(dict);
      } else {
        Iteration.stream(source)
            .map(pair -> Iteration.unpack(pair, 2))
            .forEach(pair -> made.put(pair.get(0), pair.get(1)));
      }
    }
    arguments.named().forEach(made::put);
    return made;
  }

  public static PythonDict from(Object value) {
    if (value instanceof PythonDict dict) {
      return dict;
    }
    throw PythonTypes.expected("a dict", value);
  }

  public Optional<Object> get(Object key) {
    return Optional.ofNullable(entries.get(Comparison.hashKey(key))).map(Entry::value);
  }

  public void put(Object key, Object value) {
    checkWritable();
    entries.merge(
        Comparison.hashKey(key), new Entry(key, value), (old, given) -> new Entry(old.key, value));
    ValueLimits.items(entries.size());
  }

  public void putAll(PythonDict others) {
    others.entries().forEach(entry -> put(entry.key, entry.value));
  }

  public Optional<Object> remove(Object key) {
    checkWritable();
    return Optional.ofNullable(entries.remove(Comparison.hashKey(key))).map(Entry::value);
  }

  public Collection<Entry> entries() {
    return Collections.unmodifiableCollection(entries.values());
  }

  public void makeReadOnly() {
    readOnly = true;
  }

  private void checkWritable() {
    if (readOnly) {
      throw new TemplateException("a template cannot change this dict; change its copy()");
    }
  }
}
