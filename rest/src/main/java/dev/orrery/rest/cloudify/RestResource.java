package dev.orrery.rest.cloudify;

import dev.orrery.api.Label;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.route.ApiRequest;
import dev.orrery.rest.route.ApiResponse;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.view.FieldTable;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Makes the handlers that answer with one kind of object, in the fields that a request includes.
 *
 * @param tables is asked once for each request, since some fields depend on who asks
 */
record RestResource<T>(Function<ApiRequest, FieldTable<T>> tables) {
  RestResource(FieldTable<T> table) {
    this(any -> table);
  }

  Route.Handler one(Function<ApiRequest, T> find) {
    return request -> {
      T item = find.apply(request);
      return request.answer(included(tables.apply(request), request).of(item));
    };
  }

  /** Checks {@code _include} first, so that a wrong one changes nothing. */
  Route.Handler after(int status, Function<ApiRequest, T> change) {
    return request ->
        request.answer(status, included(tables.apply(request), request).of(change.apply(request)));
  }

  Route.Handler list(Function<ApiRequest, Stream<T>> find) {
    return request -> ListPage.answer(tables.apply(request), request, find.apply(request));
  }

  Route.Handler page(ListSource<T> source) {
    return request -> page(request, source);
  }

  ApiResponse page(ApiRequest request, ListSource<T> source) {
    return new ListPage<>(tables.apply(request), request, ListPage.USUAL_SIZE).answer(source);
  }

  /** Lists those that meet the {@code filter_rules} in the body. */
  Route.Handler search(Function<ApiRequest, Stream<T>> find, Function<T, List<Label>> labels) {
    return request -> {
      ListPage<T> page = searching(request, labels);
      find.apply(request).forEachOrdered(page);
      return page.response();
    };
  }

  /** The same, of one of the engine's lists. */
  Route.Handler searchPage(ListSource<T> source, Function<T, List<Label>> labels) {
    return request -> searching(request, labels).answer(source);
  }

  private ListPage<T> searching(ApiRequest request, Function<T, List<Label>> labels) {
    FieldTable<T> table = tables.apply(request);
    return new ListPage<>(table, request, ListPage.USUAL_SIZE)
        .where(FilterRules.of(request.body(), table, labels));
  }

  /** The fields that {@code _include} names, or else all. */
  static <T> FieldTable<T> included(FieldTable<T> table, ApiRequest request) {
    FieldTable<T> included = new FieldTable<>();
    request.all("_include").stream()
        .flatMap(names -> Stream.of(names.split(",")))
        .filter(name -> !name.isBlank())
        .map(String::strip)
        .forEach(name -> included.value(name, require(table, name, "no_such_include_field_error")));
    return included.names().isEmpty() ? table : included;
  }

  static <T> Function<T, Value> require(FieldTable<T> table, String name, String code) {
    Optional<Function<T, Value>> field = table.field(name);
    if (field.isEmpty()) {
      String known = String.join(", ", table.names());
      throw new ApiError(
          400, code, "there is no field '%s' (there are: %s)".formatted(name, known));
    }
    return field.get();
  }
}
