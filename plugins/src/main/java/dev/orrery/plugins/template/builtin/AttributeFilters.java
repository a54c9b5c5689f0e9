package dev.orrery.plugins.template.builtin;

import dev.orrery.plugins.template.value.Arithmetic;
import dev.orrery.plugins.template.value.CallArguments;
import dev.orrery.plugins.template.value.Comparison;
import dev.orrery.plugins.template.value.Generator;
import dev.orrery.plugins.template.value.Iteration;
import dev.orrery.plugins.template.value.None;
import dev.orrery.plugins.template.value.NumberValues;
import dev.orrery.plugins.template.value.PythonDict;
import dev.orrery.plugins.template.value.PythonSequence.Items;
import dev.orrery.plugins.template.value.PythonSequence.Tuple;
import dev.orrery.plugins.template.value.PythonStrings;
import dev.orrery.plugins.template.value.PythonTypes;
import dev.orrery.plugins.template.value.TemplateException;
import dev.orrery.plugins.template.value.Undefined;
import dev.orrery.plugins.template.value.ValuePrinter;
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

  static void addTo(FunctionTable<Object> filters) {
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
  private static FunctionTable.Body<Object> lazy(
      BiFunction<Stream<Object>, CallArguments, Stream<Object>> step) {
    return (value, args) ->
        new Generator(
            () ->
                PythonTypes.truthy(value)
                    ? step.apply(Iteration.stream(value), args)
                    : Stream.empty());
  }

  /** Follows a path such as {@code ports.0.name}. {@code None} stands for the item itself. */
  private static UnaryOperator<Object> path(Object attribute, Optional<Object> otherwise) {
    List<Object> steps = new ArrayList<>();
    if (PythonTypes.isText(attribute)) {
      for (String step : PythonTypes.text(attribute).split("\\.", -1)) {
        steps.add(StringUtils.isNumeric(step) ? new BigInteger(step) : step);
      }
    } else if (attribute != None.NONE) {
      steps.add(attribute);
    }
    return item -> {
      Object found = item;
      for (Object step : steps) {
        found = MemberLookup.subscript(found, step);
        found = found instanceof Undefined ? otherwise.orElse(found) : found;
      }
      return found;
    };
  }

  private static UnaryOperator<Object> attribute(CallArguments args) {
    return path(args.get("attribute", None.NONE), args.optional("default"));
  }

  /** What items are compared by: strings count as lower case, unless the arguments say no. */
  private static UnaryOperator<Object> key(UnaryOperator<Object> part, CallArguments args) {
    return args.flag("case_sensitive")
        ? part
        : item -> {
          Object found = part.apply(item);
          return PythonTypes.isText(found) ? StringCase.lower(PythonTypes.text(found)) : found;
        };
  }

  private static Object first(CallArguments args, String what) {
    if (args.positional().isEmpty()) {
      throw new TemplateException("the name of %s is missing".formatted(what));
    }
    return args.positional().get(0);
  }

  private static UnaryOperator<Object> mapping(CallArguments args) {
    if (args.positional().isEmpty() && args.named().containsKey("attribute")) {
      return attribute(args.bind("map", List.of("attribute", "default")));
    }
    String filter = PythonTypes.text(first(args, "a filter or an attribute"));
    return item -> JinjaFilters.ALL.get(filter).apply(item, args.after(1));
  }

  private static Predicate<Object> test(CallArguments args) {
    if (args.positional().isEmpty()) {
      return PythonTypes::truthy;
    }
    String test = PythonTypes.text(args.positional().get(0));
    return item -> PythonTypes.truthy(JinjaTests.ALL.get(test).apply(item, args.after(1)));
  }

  private static Predicate<Object> attributeTest(CallArguments args) {
    UnaryOperator<Object> attribute = path(first(args, "an attribute"), Optional.empty());
    Predicate<Object> test = test(args.after(1));
    return item -> test.test(attribute.apply(item));
  }

  private static String join(Object value, CallArguments args) {
    return PythonStrings.join(
        ValuePrinter.str(args.get("d", "")),
        Iteration.stream(value).map(attribute(args)).map(ValuePrinter::str));
  }

  private static Object sum(Object value, CallArguments args) {
    Object start = args.get("start", BigInteger.ZERO);
    if (PythonTypes.isText(start)) {
      throw new TemplateException("'sum' does not add strings; use 'join'");
    }
    return Iteration.stream(value).map(attribute(args)).reduce(start, Arithmetic::add);
  }

  /** The first of the smallest items for a sign of -1, and of the largest for 1. */
  private static Object extreme(Object value, CallArguments args, int sign) {
    UnaryOperator<Object> key = key(attribute(args), args);
    return Iteration.stream(value)
        .map(item -> new PythonDict.Entry(key.apply(item), item))
        .reduce((best, next) -> Comparison.compare(next.key(), best.key()) == sign ? next : best)
        .map(PythonDict.Entry::value)
        .orElse(SequenceFilters.noItem(sign < 0 ? "smallest" : "largest"));
  }

  private static Generator unique(Object value, CallArguments args) {
    UnaryOperator<Object> key = key(attribute(args), args);
    Set<Object> seen = new HashSet<>();
    return new Generator(
        () ->
            Iteration.stream(value).filter(item -> seen.add(Comparison.hashKey(key.apply(item)))));
  }

  private static Items sort(Object value, CallArguments args) {
    Object given = args.get("attribute", None.NONE);
    Stream<Object> attributes =
        PythonTypes.isText(given)
            ? Arrays.<Object>stream(PythonTypes.text(given).split(",", -1))
            : Stream.of(given);
    List<UnaryOperator<Object>> keys =
        attributes.map(attribute -> key(path(attribute, Optional.empty()), args)).toList();
    return Items.copyOf(
        Comparison.sorted(
            value,
            item -> new Tuple(keys.stream().map(key -> key.apply(item)).toList()),
            args.flag("reverse")));
  }

  private static Items sortDict(Object value, CallArguments args) {
    int by = List.of("key", "value").indexOf(ValuePrinter.str(args.get("by", "key")));
    if (by < 0) {
      throw new TemplateException("'dictsort' sorts by 'key' or by 'value'");
    }
    return Items.copyOf(
        Comparison.sorted(
            new PythonDict.View(PythonDict.from(value), "items", PythonDict.Entry::pair),
            key(path(NumberValues.of(by), Optional.empty()), args),
            args.flag("reverse")));
  }

  private static Items group(Object value, CallArguments args) {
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
