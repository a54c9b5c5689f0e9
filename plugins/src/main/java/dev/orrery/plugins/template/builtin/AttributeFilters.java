package dev.orrery.plugins.template.builtin;

import dev.orrery.plugins.template.value.Arguments;
import dev.orrery.plugins.template.value.Arithmetic;
import dev.orrery.plugins.template.value.Comparison;
import dev.orrery.plugins.template.value.Dict;
import dev.orrery.plugins.template.value.Generator;
import dev.orrery.plugins.template.value.Iteration;
import dev.orrery.plugins.template.value.None;
import dev.orrery.plugins.template.value.Numbers;
import dev.orrery.plugins.template.value.Printer;
import dev.orrery.plugins.template.value.Sequence.Items;
import dev.orrery.plugins.template.value.Sequence.Tuple;
import dev.orrery.plugins.template.value.TemplateException;
import dev.orrery.plugins.template.value.Texts;
import dev.orrery.plugins.template.value.Types;
import dev.orrery.plugins.template.value.Undefined;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The filters that look at each item, or at an attribute of it. */
final class AttributeFilters {
  private AttributeFilters() {}

  static void addTo(Functions<Object> filters) {
    filters
        .add("map *", lazy((items, args) -> items.map(mapping(args))))
        .add("select *", lazy((items, args) -> items.filter(test(args))))
        .add("reject *", lazy((items, args) -> items.filter(test(args).negate())))
        .add("selectattr *", lazy((items, args) -> items.filter(attributeTest(args))))
        .add("rejectattr *", lazy((items, args) -> items.filter(attributeTest(args).negate())))
        .add("join d attribute", AttributeFilters::join)
        .add("sum attribute start", AttributeFilters::sum)
        .add("min case_sensitive attribute", (value, args) -> extreme(value, args, -1))
        .add("max case_sensitive attribute", (value, args) -> extreme(value, args, 1))
        .add("unique case_sensitive attribute", AttributeFilters::unique)
        .add("sort reverse case_sensitive attribute", AttributeFilters::sort)
        .add("dictsort case_sensitive by reverse", AttributeFilters::sortDict)
        .add("groupby attribute default case_sensitive", AttributeFilters::group);
  }

  /** These filters take any false value, such as {@code None}, for an empty list. */
  private static Functions.Body<Object> lazy(
      BiFunction<Stream<Object>, Arguments, Stream<Object>> step) {
    return (value, args) ->
        new Generator(
            () -> Types.truthy(value) ? step.apply(Iteration.stream(value), args) : Stream.empty());
  }

  /** Follows a path such as {@code ports.0.name}. {@code None} stands for the item itself. */
  private static UnaryOperator<Object> path(Object attribute, Optional<Object> otherwise) {
    List<Object> steps = new ArrayList<>();
    if (Types.isText(attribute)) {
      for (String step : Types.text(attribute).split("\\.", -1)) {
        steps.add(StringUtils.isNumeric(step) ? new BigInteger(step) : step);
      }
    } else if (attribute != None.NONE) {
      steps.add(attribute);
    }
    return item -> {
      Object found = item;
      for (Object step : steps) {
        found = Lookup.subscript(found, step);
        found = found instanceof Undefined ? otherwise.orElse(found) : found;
      }
      return found;
    };
  }

  private static UnaryOperator<Object> attribute(Arguments args) {
    return path(args.get("attribute", None.NONE), args.optional("default"));
  }

  /** What items are compared by: strings count as lower case, unless the arguments say no. */
  private static UnaryOperator<Object> key(UnaryOperator<Object> part, Arguments args) {
    return args.flag("case_sensitive")
        ? part
        : item -> {
          Object found = part.apply(item);
          return Types.isText(found) ? StringCase.lower(Types.text(found)) : found;
        };
  }

  private static Object first(Arguments args, String what) {
    if (args.positional().isEmpty()) {
      throw new TemplateException("the name of %s is missing".formatted(what));
    }
    return args.positional().get(0);
  }

  private static UnaryOperator<Object> mapping(Arguments args) {
    if (args.positional().isEmpty() && args.named().containsKey("attribute")) {
      return attribute(args.bind("map", List.of("attribute", "default")));
    }
    String filter = Types.text(first(args, "a filter or an attribute"));
    return item -> Filters.ALL.get(filter).apply(item, args.after(1));
  }

  private static Predicate<Object> test(Arguments args) {
    if (args.positional().isEmpty()) {
      return Types::truthy;
    }
    String test = Types.text(args.positional().get(0));
    return item -> Types.truthy(Tests.ALL.get(test).apply(item, args.after(1)));
  }

  private static Predicate<Object> attributeTest(Arguments args) {
    UnaryOperator<Object> attribute = path(first(args, "an attribute"), Optional.empty());
    Predicate<Object> test = test(args.after(1));
    return item -> test.test(attribute.apply(item));
  }

  private static String join(Object value, Arguments args) {
    return Texts.join(
        Printer.str(args.get("d", "")),
        Iteration.stream(value).map(attribute(args)).map(Printer::str));
  }

  private static Object sum(Object value, Arguments args) {
    Object start = args.get("start", BigInteger.ZERO);
    if (Types.isText(start)) {
      throw new TemplateException("'sum' does not add strings; use 'join'");
    }
    return Iteration.stream(value).map(attribute(args)).reduce(start, Arithmetic::add);
  }

  /** The first of the smallest items for a sign of -1, and of the largest for 1. */
  private static Object extreme(Object value, Arguments args, int sign) {
    UnaryOperator<Object> key = key(attribute(args), args);
    return Iteration.stream(value)
        .map(item -> new Dict.Entry(key.apply(item), item))
        .reduce((best, next) -> Comparison.compare(next.key(), best.key()) == sign ? next : best)
        .map(Dict.Entry::value)
        .orElse(SequenceFilters.noItem(sign < 0 ? "smallest" : "largest"));
  }

  private static Generator unique(Object value, Arguments args) {
    UnaryOperator<Object> key = key(attribute(args), args);
    Set<Object> seen = new HashSet<>();
    return new Generator(
        () ->
            Iteration.stream(value).filter(item -> seen.add(Comparison.hashKey(key.apply(item)))));
  }

  private static Items sort(Object value, Arguments args) {
    Object given = args.get("attribute", None.NONE);
    Stream<Object> attributes =
        Types.isText(given)
            ? Arrays.<Object>stream(Types.text(given).split(",", -1))
            : Stream.of(given);
    List<UnaryOperator<Object>> keys =
        attributes.map(attribute -> key(path(attribute, Optional.empty()), args)).toList();
    return Items.copyOf(
        Comparison.sorted(
            value,
            item -> new Tuple(keys.stream().map(key -> key.apply(item)).toList()),
            args.flag("reverse")));
  }

  private static Items sortDict(Object value, Arguments args) {
    int by = List.of("key", "value").indexOf(Printer.str(args.get("by", "key")));
    if (by < 0) {
      throw new TemplateException("'dictsort' sorts by 'key' or by 'value'");
    }
    return Items.copyOf(
        Comparison.sorted(
            new Dict.View(Dict.from(value), "items", Dict.Entry::pair),
            key(path(Numbers.of(by), Optional.empty()), args),
            args.flag("reverse")));
  }

  private static Items group(Object value, Arguments args) {
    UnaryOperator<Object> attribute = path(args.get("attribute"), args.optional("default"));
    UnaryOperator<Object> key = key(attribute, args);
    List<Object> groups = new ArrayList<>();
    List<Object> members = new ArrayList<>();
    for (Object item : Comparison.sorted(value, key, false)) {
      if (members.isEmpty() || !Comparison.same(key.apply(members.get(0)), key.apply(item))) {
        members = new ArrayList<>();
        groups.add(
            new Tuple(
                List.of(attribute.apply(item), new Items(members)), List.of("grouper", "list")));
      }
      members.add(item);
    }
    return new Items(groups);
  }
}
