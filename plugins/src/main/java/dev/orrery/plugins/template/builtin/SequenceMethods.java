package dev.orrery.plugins.template.builtin;

import dev.orrery.plugins.template.value.CallArguments;
import dev.orrery.plugins.template.value.Comparison;
import dev.orrery.plugins.template.value.Iteration;
import dev.orrery.plugins.template.value.None;
import dev.orrery.plugins.template.value.NumberValues;
import dev.orrery.plugins.template.value.PythonCallable;
import dev.orrery.plugins.template.value.PythonSequence;
import dev.orrery.plugins.template.value.PythonSequence.Items;
import dev.orrery.plugins.template.value.PythonSequence.Range;
import dev.orrery.plugins.template.value.PythonSequence.Tuple;
import dev.orrery.plugins.template.value.Slices;
import dev.orrery.plugins.template.value.TemplateException;
import dev.orrery.plugins.template.value.ValueLimits;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The methods of Python's {@code list}, {@code tuple} and {@code range}. */
final class SequenceMethods {
  private static final FunctionTable<List<Object>> OF_ALL =
      new FunctionTable<List<Object>>("method")
          .add("count value /", SequenceMethods::count)
          .add("index value start stop /", (items, args) -> NumberValues.of(index(items, args)));

  private static final FunctionTable<List<Object>> OF_LISTS =
      new FunctionTable<List<Object>>("method")
          .add("copy", (items, args) -> Items.copyOf(items))
          .add("pop index /", SequenceMethods::pop)
          .add("append value /", change((items, args) -> items.add(args.get("value"))))
          .add(
              "extend values /",
              change((items, args) -> items.addAll(Iteration.list(args.get("values")))))
          .add("insert index value /", change(SequenceMethods::insert))
          .add("remove value /", change((items, args) -> items.remove(index(items, args))))
          .add("clear", change((items, args) -> items.clear()))
          .add("reverse", change((items, args) -> Collections.reverse(items)))
          .add("sort key reverse", change(SequenceMethods::sort));

  private SequenceMethods() {}

  static Optional<?> attribute(PythonSequence sequence, String name) {
    if (sequence instanceof Items && OF_LISTS.has(name)) {
      return OF_LISTS.method(sequence.items(), name);
    } else if (sequence instanceof Tuple tuple && tuple.names().contains(name)) {
      return Optional.of(tuple.items().get(tuple.names().indexOf(name)));
    } else if (sequence instanceof Range range && !OF_ALL.has(name)) {
      var bounds = Map.of("start", range.start(), "stop", range.stop(), "step", range.step());
      return Optional.ofNullable(bounds.get(name)).map(NumberValues::of);
    }
    return OF_ALL.method(sequence.items(), name);
  }

  private static FunctionTable.Body<List<Object>> change(
      BiConsumer<List<Object>, CallArguments> change) {
    return (items, args) -> {
      change.accept(items, args);
      ValueLimits.items(items.size());
      return None.NONE;
    };
  }

  private static Object count(List<Object> items, CallArguments args) {
    Object value = args.get("value");
    return NumberValues.of(items.stream().filter(item -> Comparison.same(item, value)).count());
  }

  private static int index(List<Object> items, CallArguments args) {
    int size = items.size();
    Object value = args.get("value");
    return IntStream.range(
            Slices.position(args.get("start", BigInteger.ZERO), size, 1),
            Slices.position(args.get("stop", NumberValues.of(size)), size, 1))
        .filter(i -> Comparison.same(items.get(i), value))
        .findFirst()
        .orElseThrow(() -> new TemplateException("the list has no such item"));
  }

  private static Object pop(List<Object> items, CallArguments args) {
    int index = args.integer("index", -1);
    if (index < -items.size() || index >= items.size()) {
      throw new TemplateException("the list has no such item to pop");
    }
    return items.remove(Math.floorMod(index, items.size()));
  }

  private static void insert(List<Object> items, CallArguments args) {
    items.add(Slices.position(args.get("index"), items.size(), 1), args.get("value"));
  }

  private static void sort(List<Object> items, CallArguments args) {
    UnaryOperator<Object> key =
        item ->
            args.optional("key")
                .map(function -> PythonCallable.from(function).call(CallArguments.of(item)))
                .orElse(item);
    Collections.copy(items, Comparison.sorted(new Items(items), key, args.flag("reverse")));
  }
}
