package dev.orrery.rest.cloudify;

import dev.orrery.api.Label;
import dev.orrery.api.list.Condition;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.route.RequestFields;
import dev.orrery.rest.view.FieldTable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The {@code filter_rules} of a search. */
final class FilterRules {
  private static final String CODE = "invalid_filter_rule";

  private FilterRules() {}

  /** What an object must meet: all of them. */
  static <T> List<ListPage.Filter<T>> of(
      RequestFields body, FieldTable<T> table, Function<T, List<Label>> labels) {
    body.refuse("constraints");
    List<ListPage.Filter<T>> all = new ArrayList<>();
    for (RequestFields rule : body.objects("filter_rules").orElse(List.of())) {
      String key = rule.text("key").orElseThrow(() -> invalid("a rule needs a key"));
      List<String> values = rule.texts("values").orElse(List.of());
      String operator = rule.text("operator").orElse("");
      switch (rule.text("type").orElse("")) {
        case "label" -> {
          Condition test =
              new Condition(
                  key, onLabel(operator), operator.equals("is_not_null") ? List.of() : values);
          all.add(
              new ListPage.Filter<>(test, item -> test.accepts(valuesOf(key, labels.apply(item)))));
        }
        case "attribute" -> {
          Function<T, String> text =
              RestResource.require(table, key, CODE)
                  .andThen(value -> value.truthy() ? value.display() : "");
          Condition test =
              new Condition(
                  table.nameOf(key),
                  onAttribute(operator),
                  operator.equals("is_not_empty") ? List.of("") : values);
          all.add(new ListPage.Filter<>(test, item -> test.accepts(List.of(text.apply(item)))));
        }
        default -> throw invalid("a rule's type is label or attribute");
      }
    }
    return all;
  }

  private static List<String> valuesOf(String key, List<Label> labels) {
    return labels.stream()
        .filter(each -> each.key().equalsIgnoreCase(key))
        .map(Label::value)
        .toList();
  }

  private static Condition.Operator onLabel(String operator) {
    return switch (operator) {
      case "any_of" -> Condition.Operator.LABEL_ANY_OF;
      case "not_any_of", "is_not_null" -> Condition.Operator.LABEL_OTHER_THAN;
      case "is_not" -> Condition.Operator.LABEL_NONE_OF;
      case "is_null" -> Condition.Operator.LABEL_ABSENT;
      default -> throw invalid("'%s' is no operator for a label".formatted(operator));
    };
  }

  private static Condition.Operator onAttribute(String operator) {
    return switch (operator) {
      case "any_of" -> Condition.Operator.ANY_OF;
      case "not_any_of", "is_not_empty" -> Condition.Operator.NONE_OF;
      case "contains" -> Condition.Operator.CONTAINS;
      case "not_contains" -> Condition.Operator.CONTAINS_NONE;
      case "starts_with" -> Condition.Operator.STARTS_WITH;
      case "ends_with" -> Condition.Operator.ENDS_WITH;
      default -> throw invalid("'%s' is no operator for an attribute".formatted(operator));
    };
  }

  private static ApiError invalid(String why) {
    return new ApiError(400, CODE, why);
  }
}
