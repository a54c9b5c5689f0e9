package dev.orrery.engine.list;

import dev.orrery.api.Refusal;
import dev.orrery.api.list.Condition;
import dev.orrery.api.list.ListQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Fields that are counts. Columns compare as text, so each has a twin that sorts as the number
 * does, and that is the one with an index.
 */
final class CountColumns {
  static final String UNAVAILABLE = "unavailable_rank";
  static final String DRIFTED = "drifted_rank";

  private static final Map<String, String> TWINS =
      Map.of("unavailable_instances", UNAVAILABLE, "drifted_instances", DRIFTED);
  private static final Set<Condition.Operator> COMPARING =
      Set.of(
          Condition.Operator.ANY_OF,
          Condition.Operator.ABOVE,
          Condition.Operator.AT_LEAST,
          Condition.Operator.AT_MOST);

  private CountColumns() {}

  /** The same query of deployments, on the twins. */
  static ListQuery translate(ListQuery query) {
    return new ListQuery(
        query.conditions().stream().map(CountColumns::translate).toList(),
        query.sorts().stream()
            .map(
                each ->
                    new ListQuery.Sort(
                        TWINS.getOrDefault(each.field(), each.field()), each.descending()))
            .toList(),
        query.offset(),
        query.size());
  }

  private static Condition translate(Condition condition) {
    String twin = TWINS.get(condition.field());
    if (twin == null || !COMPARING.contains(condition.operator())) {
      return condition;
    }
    List<String> ranks = new ArrayList<>();
    for (String value : condition.values()) {
      if (!value.matches("\\d{1,18}")) {
        throw Refusal.invalid("%s is a count, but found '%s'".formatted(condition.field(), value));
      }
      ranks.add(ProjectedTable.ordinal(Long.parseLong(value)));
    }
    return new Condition(twin, condition.operator(), ranks);
  }
}
