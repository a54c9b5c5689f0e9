package dev.orrery.plugins.template.builtin;

import dev.orrery.plugins.template.value.Arguments;
import dev.orrery.plugins.template.value.Dict;
import dev.orrery.plugins.template.value.Iteration;
import dev.orrery.plugins.template.value.None;
import dev.orrery.plugins.template.value.TemplateException;
import java.util.Optional;

/** The methods of Python's {@code dict}. */
final class DictMethods {
  static final Functions<Dict> ALL =
      new Functions<Dict>("method")
          .add("keys", (dict, args) -> new Dict.View(dict, "keys", Dict.Entry::key))
          .add("values", (dict, args) -> new Dict.View(dict, "values", Dict.Entry::value))
          .add("items", (dict, args) -> new Dict.View(dict, "items", Dict.Entry::pair))
          .add("copy", (dict, args) -> Dict.of(Arguments.of(dict)))
          .add(
              "get key default /",
              (dict, args) -> dict.get(args.get("key")).orElse(args.get("default", None.NONE)))
          .add("pop key default /", DictMethods::pop)
          .add("popitem", (dict, args) -> popLast(dict))
          .add("setdefault key default /", DictMethods::setDefault)
          .add("update *", DictMethods::update)
          .add("clear", (dict, args) -> clear(dict))
          .add("fromkeys keys value /", (dict, args) -> fromKeys(args));

  private DictMethods() {}

  private static Object pop(Dict dict, Arguments args) {
    return dict.remove(args.get("key"))
        .or(() -> Optional.ofNullable(args.named().get("default")))
        .orElseThrow(() -> new TemplateException("the dict has no such key to pop"));
  }

  private static Object popLast(Dict dict) {
    Dict.Entry last =
        dict.entries().stream()
            .reduce((earlier, later) -> later)
            .orElseThrow(() -> new TemplateException("the dict has no item to pop"));
    dict.remove(last.key());
    return last.pair();
  }

  private static Object setDefault(Dict dict, Arguments args) {
    Object key = args.get("key");
    if (dict.get(key).isEmpty()) {
      dict.put(key, args.get("default", None.NONE));
    }
    return dict.get(key).orElseThrow();
  }

  private static Object update(Dict dict, Arguments args) {
    dict.putAll(Dict.of(args));
    return None.NONE;
  }

  private static Object clear(Dict dict) {
    Iteration.list(dict).forEach(dict::remove);
    return None.NONE;
  }

  private static Dict fromKeys(Arguments args) {
    Dict made = new Dict();
    Iteration.list(args.get("keys")).forEach(key -> made.put(key, args.get("value", None.NONE)));
    return made;
  }
}
