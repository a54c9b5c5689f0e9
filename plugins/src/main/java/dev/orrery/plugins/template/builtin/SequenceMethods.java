package dev.orrery.plugins.template.builtin;

import dev.orrery.plugins.template.value.Arguments;
import dev.orrery.plugins.template.value.Callable;
import dev.orrery.plugins.template.value.Comparison;
import dev.orrery.plugins.template.value.Iteration;
import dev.orrery.plugins.template.value.Limits;
import dev.orrery.plugins.template.value.None;
import dev.orrery.plugins.template.value.Numbers;
import dev.orrery.plugins.template.value.Sequence;
import dev.orrery.plugins.template.value.Sequence.Items;
import dev.orrery.plugins.template.value.Sequence.Range;
import dev.orrery.plugins.template.value.Sequence.Tuple;
import dev.orrery.plugins.template.value.Slices;
import dev.orrery.plugins.template.value.TemplateException;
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
  private static final Functions<List<Object>> OF_ALL =
      new Functions<List<Object>>("method")
          .add("count value /", SequenceMethods::count)
          .add("index value start stop /", (items, args) -> Numbers.of(index(items, args)));

  private static final Functions<List<Object>> OF_LISTS =
      new Functions<List<Object>>("method")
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

  static Optional<?> attribute(Sequence sequence, String name) {
    if (sequence instanceof Items && OF_LISTS.has(name)) {
      return OF_LISTS.method(sequence.items(), name);
    } else if (sequence instanceof Tuple tuple && tuple.names().contains(name)) {
      return Optional.of(tuple.items().get(tuple.names().indexOf(name)));
    } else if (sequence instanceof Range range && !OF_ALL.has(name)) {
      var bounds = Map.of("start", range.start(), "stop", range.stop(), "step", range.step());
      return Optional.ofNullable(bounds.get(name)).map(Numbers::of);
    }
    return OF_ALL.method(sequence.items(), name);
  }

  private static Functions.Body<List<Object>> change(BiConsumer<List<Object>, Arguments> change) {
    return (items, args) -> {
      change.accept(items, args);
      Limits.items(items.size());
      return None.NONE;
    };
  }

  private static Object count(List<Object> items, Arguments args) {
    Object value = args.get("value");
    return Numbers.of(items.stream().filter(item -> Comparison.same(item, value)).count());
  }

  private static int index(List<Object> items, Arguments args) {
    int size = items.size();
    Object value = args.get("value");
    return IntStream.range(
            Slices.position(args.get("start", BigInteger.ZERO), size, 1),
            Slices.position(args.get("stop", Numbers.of(size)), size, 1))
        .filter(i -> Comparison.same(items.get(i), value))
        .findFirst()
        .orElseThrow(() -> new TemplateException("the list has no such item"));
  }

  private static Object pop(List<Object> items, Arguments args) {
    int index = args.integer("index", -1);
    if (index < -items.size() || index >= items.size()) {
      throw new TemplateException("the list has no such item to pop");
    }
    return items.remove(Math.floorMod(index, items.size()));
  }

  private static void insert(List<Object> items, Arguments args) {
    items.add(Slices.position(args.get("index"), items.size(), 1), args.get("value"));
  }

  private static void sort(List<Object> items, Arguments args) {
    UnaryOperator<Object> key =
        item ->
            args.optional("key")
                .map(function -> Callable.from(function).call(Arguments.of(item)))
                .orElse(item);
    Collections.copy(items, Comparison.sorted(new Items(items), key, args.flag("reverse")));
  }
}
