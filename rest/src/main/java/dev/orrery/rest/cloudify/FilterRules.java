package dev.orrery.rest.cloudify;

import dev.orrery.api.Label;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.route.RequestFields;
import dev.orrery.rest.view.FieldTable;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** The {@code filter_rules} of a search. */
final class FilterRules {
  private static final String CODE = "invalid_filter_rule";

  private FilterRules() {}

  /** What an object must meet: all of them. */
  static <T> Predicate<T> of(
      RequestFields body, FieldTable<T> table, Function<T, List<Label>> labels) {
    body.refuse("constraints");
    Predicate<T> all = any -> true;
    for (RequestFields rule : body.objects("filter_rules").orElse(List.of())) {
      String key = rule.text("key").orElseThrow(() -> invalid("a rule needs a key"));
      List<String> values = rule.texts("values").orElse(List.of());
      String operator = rule.text("operator").orElse("");
      switch (rule.text("type").orElse("")) {
        case "label" -> {
          Predicate<List<String>> test = onLabel(operator, values);
          all = all.and(item -> test.test(valuesOf(key, labels.apply(item))));
        }
        case "attribute" -> {
          Function<T, Value> field = RestResource.require(table, key, CODE);
          Predicate<String> test = onAttribute(operator, values);
          all =
              all.and(
                  item -> test.test(field.apply(item).truthy() ? field.apply(item).display() : ""));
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

  private static Predicate<List<String>> onLabel(String operator, List<String> values) {
    return switch (operator) {
      case "any_of" -> has -> !Collections.disjoint(has, values);
      case "not_any_of" -> has -> !values.containsAll(has);
      case "is_not" -> has -> Collections.disjoint(has, values);
      case "is_null" -> List::isEmpty;
      case "is_not_null" -> has -> !has.isEmpty();
      default -> throw invalid("'%s' is no operator for a label".formatted(operator));
    };
  }

  private static Predicate<String> onAttribute(String operator, List<String> values) {
    return switch (operator) {
      case "any_of" -> values::contains;
      case "not_any_of" -> text -> !values.contains(text);
      case "contains" -> text -> values.stream().anyMatch(text::contains);
      case "not_contains" -> text -> values.stream().noneMatch(text::contains);
      case "starts_with" -> text -> values.stream().anyMatch(text::startsWith);
      case "ends_with" -> text -> values.stream().anyMatch(text::endsWith);
      case "is_not_empty" -> text -> !text.isEmpty();
      default -> throw invalid("'%s' is no operator for an attribute".formatted(operator));
    };
  }

  private static ApiError invalid(String why) {
    return new ApiError(400, CODE, why);
  }
}
