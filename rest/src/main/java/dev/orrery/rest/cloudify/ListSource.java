package dev.orrery.rest.cloudify;

import dev.orrery.api.list.Condition;
import dev.orrery.api.list.ListFields;
import dev.orrery.api.list.ListQuery;
import dev.orrery.api.list.ResultPage;
import dev.orrery.rest.support.Futures;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * One of the engine's paged lists.
 *
 * @param fields those that it filters and sorts by
 */
record ListSource<T>(List<String> fields, Function<ListQuery, ResultPage<T>> pages) {
  static <T> ListSource<T> of(
      ListFields<T> fields, Function<ListQuery, CompletionStage<ResultPage<T>>> pages) {
    return new ListSource<>(fields.names(), query -> Futures.await(pages.apply(query)));
  }

  <R> ListSource<R> map(Function<T, R> each) {
    return new ListSource<>(fields, query -> pages.apply(query).map(each));
  }

  ListSource<T> where(Condition condition) {
    return new ListSource<>(fields, query -> pages.apply(query.and(condition)));
  }

  boolean answers(Condition condition) {
    return condition.operator().isOnLabel() || fields.contains(condition.field());
  }

  Optional<T> first(Condition condition) {
    return pages.apply(ListQuery.where(condition).page(0, 2)).items().stream().findFirst();
  }

  /** Passes on all that meet the conditions, a page at a time. */
  void scan(List<Condition> conditions, Consumer<T> reader) {
    int size = ListPage.USUAL_SIZE;
    List<T> items;
    int offset = 0;
    do {
      items = pages.apply(new ListQuery(conditions, List.of(), offset, size)).items();
      items.forEach(reader);
      offset += size;
    } while (items.size() == size);
  }
}
