package dev.orrery.api.list;

import dev.orrery.api.Refusal;
import java.util.List;
import java.util.stream.Stream;

/**
 * Asks for one page of the items that meet all the conditions.
 *
 * @param sorts ties fall in the list's own order, which a last sort that descends reverses
 */
public record ListQuery(List<Condition> conditions, List<Sort> sorts, int offset, int size) {
  /** Sorts by the text of one of the list's {@link ListFields}. */
  public record Sort(String field, boolean descending) {
    /** Reads {@code FIELD}, or {@code -FIELD} for the highest first. */
    public static Sort parse(String text) {
      return new Sort(text.replaceFirst("^[-+ ]", ""), text.startsWith("-"));
    }
  }

  public ListQuery {
    if (offset < 0 || size < 0) {
      throw Refusal.invalid("a page's offset and size cannot be negative");
    }
    conditions = List.copyOf(conditions);
    sorts = List.copyOf(sorts);
  }

  /** All that meet the conditions, in the list's own order. */
  public static ListQuery where(Condition... conditions) {
    return new ListQuery(List.of(conditions), List.of(), 0, Integer.MAX_VALUE);
  }

  public ListQuery and(Condition condition) {
    return and(List.of(condition));
  }

  public ListQuery and(List<Condition> more) {
    return new ListQuery(
        Stream.concat(conditions.stream(), more.stream()).toList(), sorts, offset, size);
  }

  public ListQuery page(int skipped, int most) {
    return new ListQuery(conditions, sorts, skipped, most);
  }
}
