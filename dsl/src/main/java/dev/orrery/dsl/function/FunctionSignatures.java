package dev.orrery.dsl.function;

import dev.orrery.dsl.api.EvaluationException;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Intrinsic;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.schema.PrimitiveTypes;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What each function takes. An argument that is still a call fits anywhere. */
public final class FunctionSignatures {
  private static final Pattern DIGITS = Pattern.compile("[0-9]{1,9}");
  private static final List<String> SYSTEM_FACTS =
      List.of(
          "tenant name",
          "deployment id",
          "deployment name",
          "deployment blueprint",
          "deployment owner");

  private FunctionSignatures() {}

  /** The arguments as a list: a single one need not be written as one. */
  static List<Expression> of(Expression argument) {
    return argument.asList().orElse(List.of(argument));
  }

  static List<Value> values(Expression argument) {
    return of(argument).stream().map(each -> each.asWritten()).toList();
  }

  static List<Value> after(int count, List<Value> arguments) {
    return arguments.subList(count, arguments.size());
  }

  /** The key that {@code get_attributes_dict} files a name or a path under. */
  static String dotted(Expression path) {
    return values(path).stream().map(Value::display).collect(Collectors.joining("."));
  }

  static EvaluationException misplaced(String reference) {
    return new EvaluationException(
        reference
            + " has a meaning only in "
            + (reference.equals("SELF")
                ? "a node's own properties and operations"
                : "a relationship's operations"));
  }

  /** Throws unless the function takes such an argument. */
  public static void check(Intrinsic function, Expression argument) {
    if (!fits(function, argument)) {
      throw new EvaluationException("the argument must be " + usage(function));
    }
  }

  private static boolean fits(Intrinsic function, Expression argument) {
    List<Expression> list = argument.asList().orElse(List.of());
    int size = list.size();
    boolean name = is("string", argument);
    return switch (function) {
      case GET_INPUT -> name || (size >= 1 && areSteps(list));
      case GET_PROPERTY, GET_ATTRIBUTE, GET_ATTRIBUTES_LIST, GET_CAPABILITY ->
          size >= 2 && areSteps(list);
      case GET_SECRET, GET_ENVIRONMENT_CAPABILITY -> name || (size >= 2 && areSteps(list));
      case GET_ATTRIBUTES_DICT ->
          size >= 1 && is("string", list.get(0)) && areDistinctPaths(list.subList(1, size));
      case GET_GROUP_CAPABILITY ->
          size >= 2
              && areSteps(list.subList(0, 1))
              && areSteps(of(list.get(1)))
              && areSteps(list.subList(2, size));
      case GET_LABEL -> name || (size == 2 && is("string", list.get(0)) && isIndex(list.get(1)));
      case GET_SYS -> size >= 2 && areSteps(list) && isSystemFact(list.get(0), list.get(1));
      case GET_CONSUMERS ->
          List.of("ids", "names", "count").contains(argument.asWritten().display());
      case CONCAT, CHECKED -> argument.asList().isPresent();
      case MERGE ->
          argument.asList().isPresent() && list.stream().allMatch(each -> is("dict", each));
      case STRING_FIND -> size == 2 && areTextsThenInteger(list, 2);
      case STRING_REPLACE -> areTextsThenInteger(list, 3);
      case STRING_SPLIT -> areTextsThenInteger(list, 2);
      case STRING_LOWER, STRING_UPPER -> name;
      case STRING_JOIN ->
          (size == 1 || (size == 2 && is("string", list.get(1)))) && is("list", list.get(0));
      case STRING_TOKEN ->
          size == 3
              && is("string", list.get(1))
              && is("integer", list.get(2))
              && !list.get(2).asWritten().display().startsWith("-");
    };
  }

  private static String usage(Intrinsic function) {
    return switch (function) {
      case GET_INPUT, GET_SECRET, GET_ENVIRONMENT_CAPABILITY ->
          "a name, or [name, key or index...]";
      case GET_PROPERTY, GET_ATTRIBUTE, GET_ATTRIBUTES_LIST -> "[node, name, key or index...]";
      case GET_CAPABILITY -> "[deployment, capability, key or index...]";
      case GET_ATTRIBUTES_DICT -> "[node, name or [path]...], with no two that read alike";
      case GET_GROUP_CAPABILITY -> "[group, capability or [capabilities], key or index...]";
      case GET_LABEL -> "a key, or [key, index]";
      case GET_SYS -> "[tenant, name], or [deployment, id or name or blueprint or owner]";
      case GET_CONSUMERS -> "one of ids, names and count";
      case CONCAT, CHECKED -> "a list";
      case MERGE -> "a list of dicts";
      case STRING_FIND -> "two strings: [text, part]";
      case STRING_REPLACE -> "three strings and perhaps an integer: [text, old, new, count]";
      case STRING_SPLIT -> "two strings and perhaps an integer: [text, separator, index]";
      case STRING_LOWER, STRING_UPPER -> "a string";
      case STRING_JOIN -> "a list and perhaps a string: [[parts...], separator]";
      case STRING_TOKEN -> "[text, separator characters, index from 0]";
    };
  }

  private static boolean is(String kind, Expression argument) {
    return argument instanceof Expression.Call || PrimitiveTypes.kindOf(argument).equals(kind);
  }

  private static boolean areSteps(List<Expression> steps) {
    return steps.stream().allMatch(step -> is("string", step) || is("integer", step));
  }

  private static boolean areDistinctPaths(List<Expression> paths) {
    return paths.stream().allMatch(path -> !of(path).isEmpty() && areSteps(of(path)))
        && paths.stream().map(FunctionSignatures::dotted).distinct().count() == paths.size();
  }

  private static boolean areTextsThenInteger(List<Expression> list, int texts) {
    return (list.size() == texts || (list.size() == texts + 1 && is("integer", list.get(texts))))
        && list.subList(0, texts).stream().allMatch(each -> is("string", each));
  }

  private static boolean isIndex(Expression index) {
    return is("integer", index) || DIGITS.matcher(index.asWritten().display()).matches();
  }

  private static boolean isSystemFact(Expression entity, Expression property) {
    if (entity instanceof Expression.Call) {
      return true;
    }
    String start = entity.asWritten().display() + " ";
    return property instanceof Expression.Call
        ? SYSTEM_FACTS.stream().anyMatch(fact -> fact.startsWith(start))
        : SYSTEM_FACTS.contains(start + property.asWritten().display());
  }
}
