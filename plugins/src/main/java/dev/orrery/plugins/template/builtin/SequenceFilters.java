package dev.orrery.plugins.template.builtin;

import dev.orrery.plugins.template.value.CallArguments;
import dev.orrery.plugins.template.value.Generator;
import dev.orrery.plugins.template.value.Iteration;
import dev.orrery.plugins.template.value.None;
import dev.orrery.plugins.template.value.NumberValues;
import dev.orrery.plugins.template.value.PythonDict;
import dev.orrery.plugins.template.value.PythonSequence;
import dev.orrery.plugins.template.value.PythonSequence.Items;
import dev.orrery.plugins.template.value.PythonSequence.Tuple;
import dev.orrery.plugins.template.value.PythonTypes;
import dev.orrery.plugins.template.value.Slices;
import dev.orrery.plugins.template.value.TemplateException;
import dev.orrery.plugins.template.value.Undefined;
import dev.orrery.plugins.template.value.ValueLimits;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The filters that pick or arrange items by their position. */
final class SequenceFilters {
  private SequenceFilters() {}

  static void addTo(FunctionTable<Object> filters) {
    filters
        .add("length", (value, args) -> NumberValues.of(Iteration.length(value)))
        .alias("length", "count")
        .add("list", (value, args) -> new Items(Iteration.list(value)))
        .add("items", (value, args) -> new Generator(() -> pairs(value)))
        .add("first", (value, args) -> Iteration.stream(value).findFirst().orElse(noItem("first")))
        .add("last", (value, args) -> at(value, length -> length - 1).orElse(noItem("last")))
        .add("random", (value, args) -> random(value))
        .add("reverse", (value, args) -> reverse(value))
        .add(
            "batch linecount fill_with", (value, args) -> new Generator(() -> batches(value, args)))
        .add("slice slices fill_with", (value, args) -> new Generator(() -> columns(value, args)));
  }

  static Undefined noItem(String which) {
    return new Undefined("an empty sequence has no " + which + " item");
  }

  private static Stream<Tuple> pairs(Object value) {
    return value instanceof Undefined
        ? Stream.empty()
        : PythonDict.from(value).entries().stream().map(PythonDict.Entry::pair);
  }

  private static Optional<Object> at(Object value, IntUnaryOperator indexForLength) {
    int length = Iteration.length(value);
    Object indexed =
        value instanceof PythonSequence || PythonTypes.isText(value)
            ? value
            : new Items(Iteration.list(value));
    return length == 0 ? Optional.empty() : Slices.item(indexed, indexForLength.applyAsInt(length));
  }

  private static Object random(Object value) {
    if (value instanceof PythonDict || value instanceof PythonDict.View) {
      throw PythonTypes.expected("a list", value);
    }
    return at(value, ThreadLocalRandom.current()::nextInt).orElse(noItem("random"));
  }

  private static Object reverse(Object value) {
    if (PythonTypes.isText(value)) {
      return Slices.slice(value, None.NONE, None.NONE, NumberValues.of(-1));
    }
    List<Object> items = Iteration.list(value);
    Collections.reverse(items);
    return value instanceof Generator ? new Items(items) : new Generator(items::stream);
  }

  private static Stream<Items> batches(Object value, CallArguments args) {
    int size = count(args, "linecount");
    List<Object> items = Iteration.list(value);
    return IntStream.iterate(0, start -> start < items.size(), start -> start + size)
        .mapToObj(start -> items.subList(start, Math.min(start + size, items.size())))
        .map(batch -> filled(batch, size, args));
  }

  /** The first columns take the items that are left over. The others get one filler each. */
  private static Stream<Items> columns(Object value, CallArguments args) {
    int count = count(args, "slices");
    List<Object> items = Iteration.list(value);
    int shortest = items.size() / count;
    IntUnaryOperator start = column -> column * shortest + Math.min(column, items.size() % count);
    return IntStream.range(0, count)
        .mapToObj(column -> items.subList(start.applyAsInt(column), start.applyAsInt(column + 1)))
        .map(column -> filled(column, shortest + 1, args));
  }

  private static int count(CallArguments args, String name) {
    if (args.integer(name) < 1) {
      throw new TemplateException("'%s' must be at least 1".formatted(name));
    }
    return ValueLimits.items(args.integer(name));
  }

  private static Items filled(List<Object> items, int size, CallArguments args) {
    Items filled = Items.copyOf(items);
    args.optional("fill_with")
        .ifPresent(fill -> filled.items().addAll(Collections.nCopies(size - items.size(), fill)));
    return filled;
  }
}
