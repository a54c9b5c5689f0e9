package dev.orrery.persistence.list;

import dev.orrery.api.list.Condition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;

/** Conditions as SQL. Fields must be columns. Every value is a parameter. */
record SqlFilter(String text, List<Object> parameters) {
  static SqlFilter of(List<Condition> conditions) {
    List<Object> parameters = new ArrayList<>();
    StringJoiner all = new StringJoiner(" AND ").setEmptyValue("TRUE");
    conditions.forEach(each -> all.add(sqlOf(each, parameters)));
    return new SqlFilter(all.toString(), parameters);
  }

  private static String sqlOf(Condition condition, List<Object> parameters) {
    String column = condition.field();
    List<String> values = condition.values();
    if (condition.operator().isOnLabel()) {
      parameters.add(column);
    }
    BiFunction<String, Function<String, List<String>>, String> any =
        (test, parametersOf) -> {
          StringJoiner tests = new StringJoiner(" OR ", "(", ")").setEmptyValue("FALSE");
          for (String value : values) {
            tests.add(test.formatted(column));
            parameters.addAll(parametersOf.apply(value));
          }
          return tests.toString();
        };
    String like = "%s LIKE ? ESCAPE '!'";
    String has = "id IN (SELECT deployment_id FROM listed_labels WHERE label_key = ? AND %s)";
    String lacks =
        "NOT EXISTS (SELECT 1 FROM listed_labels WHERE deployment_id = id AND label_key = ? AND %s)";
    return switch (condition.operator()) {
      case ANY_OF -> in(column, values, parameters);
      case NONE_OF -> "NOT " + in(column, values, parameters);
      case CONTAINS -> any.apply(like, value -> List.of("%" + escaped(value) + "%"));
      case CONTAINS_NONE -> "NOT " + any.apply(like, value -> List.of("%" + escaped(value) + "%"));
      case SEARCH -> any.apply("TRANSLATE(%s, ?, ?) LIKE ? ESCAPE '!'", SqlFilter::inEitherCase);
      case STARTS_WITH -> any.apply(like, value -> List.of(escaped(value) + "%"));
      case ENDS_WITH -> any.apply(like, value -> List.of("%" + escaped(value)));
      case AT_LEAST -> any.apply("%s >= ?", List::of);
      case AT_MOST -> any.apply("%s <= ?", List::of);
      case ABOVE -> any.apply("%s > ?", List::of);
      case LABEL_ANY_OF -> has.formatted(in("label_value", values, parameters));
      case LABEL_OTHER_THAN -> has.formatted("NOT " + in("label_value", values, parameters));
      case LABEL_NONE_OF -> lacks.formatted(in("label_value", values, parameters));
      case LABEL_ABSENT -> lacks.formatted("TRUE");
    };
  }

  private static String in(String column, List<String> values, List<Object> parameters) {
    parameters.addAll(values);
    return values.isEmpty() ? "FALSE" : column + " IN (" + marks(values.size()) + ")";
  }

  static String marks(int count) {
    return String.join(", ", Collections.nCopies(count, "?"));
  }

  private static String escaped(String text) {
    return text.replaceAll("[!%_]", "!$0");
  }

  /** The columns sort by bytes, so PostgreSQL's own LOWER knows only ASCII in them. */
  private static List<String> inEitherCase(String text) {
    String lower = mapped(text, Character::toLowerCase);
    return List.of(mapped(lower, Character::toUpperCase), lower, "%" + escaped(lower) + "%");
  }

  private static String mapped(String text, IntUnaryOperator letter) {
    return text.codePoints()
        .map(letter)
        .mapToObj(Character::toString)
        .collect(Collectors.joining());
  }
}
