package dev.orrery.api.list;

import java.util.List;
import java.util.function.Function;

/**
 * One page of a list.
 *
 * @param total how many items meet the conditions, on all pages
 */
public record ResultPage<T>(List<T> items, long total) {
  public <R> ResultPage<R> map(Function<T, R> each) {
    return new ResultPage<>(items.stream().map(each).toList(), total);
  }
}
