package dev.orrery.plugins.template.builtin;

import dev.orrery.plugins.template.value.CallArguments;
import dev.orrery.plugins.template.value.Iteration;
import dev.orrery.plugins.template.value.None;
import dev.orrery.plugins.template.value.PythonDict;
import dev.orrery.plugins.template.value.TemplateException;
import java.util.Optional;

/** The methods of Python's {@code dict}. */
final class DictMethods {
  static final FunctionTable<PythonDict> ALL =
      new FunctionTable<PythonDict>("method")
          .add("keys", (dict, args) -> new PythonDict.View(dict, "keys", PythonDict.Entry::key))
          .add(
              "values",
              (dict, args) -> new PythonDict.View(dict, "values", PythonDict.Entry::value))
          .add("items", (dict, args) -> new PythonDict.View(dict, "items", PythonDict.Entry::pair))
          .add("copy", (dict, args) -> PythonDict.of(CallArguments.of(dict)))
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

  private static Object pop(PythonDict dict, CallArguments args) {
    return dict.remove(args.get("key"))
        .or(() -> Optional.ofNullable(args.named().get("default")))
        .orElseThrow(() -> new TemplateException("the dict has no such key to pop"));
  }

  private static Object popLast(PythonDict dict) {
    PythonDict.Entry last =
        dict.entries().stream()
            .reduce((earlier, later) -> later)
            .orElseThrow(() -> new TemplateException("the dict has no item to pop"));
    dict.remove(last.key());
    return last.pair();
  }

  private static Object setDefault(PythonDict dict, CallArguments args) {
    Object key = args.get("key");
    if (dict.get(key).isEmpty()) {
      dict.put(key, args.get("default", None.NONE));
    }
    return dict.get(key).orElseThrow();
  }

  private static Object update(PythonDict dict, CallArguments args) {
    dict.putAll(PythonDict.of(args));
    return None.NONE;
  }

  private static Object clear(PythonDict dict) {
    Iteration.list(dict).forEach(dict::remove);
    return None.NONE;
  }

  private static PythonDict fromKeys(CallArguments args) {
    PythonDict made = new PythonDict();
    Iteration.list(args.get("keys")).forEach(key -> made.put(key, args.get("value", None.NONE)));
    return made;
  }
}
