package dev.orrery.app.http.cloudify;

import dev.orrery.app.http.core.ApiError;
import dev.orrery.app.http.core.ApiRequest;
import dev.orrery.app.http.core.ApiResponse;
import dev.orrery.app.http.core.Router;
import dev.orrery.app.view.JsonBuilder;
import dev.orrery.dsl.api.value.Value;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** One kind of object: its fields, each of which is worked out only if a request needs it. */
final class FieldTable<T> {
  private final Map<String, Function<T, Value>> fields = new LinkedHashMap<>();
  private final Map<String, String> aliases = new HashMap<>();

  FieldTable<T> value(String name, Function<T, Value> field) {
    fields.put(name, field);
    return this;
  }

  FieldTable<T> text(String name, Function<T, String> field) {
    return value(name, field.andThen(Value::of));
  }

  FieldTable<T> optional(String name, Function<T, Optional<String>> field) {
    return value(name, field.andThen(text -> text.map(Value::of).orElseGet(Value::none)));
  }

  FieldTable<T> flag(String name, Predicate<T> field) {
    return value(name, item -> Value.of(field.test(item)));
  }

  FieldTable<T> number(String name, ToLongFunction<T> field) {
    return value(name, item -> Value.of(field.applyAsLong(item)));
  }

  FieldTable<T> time(String name, Function<T, Instant> field) {
    return text(name, field.andThen(JsonBuilder::timeOf));
  }

  FieldTable<T> optionalTime(String name, Function<T, Optional<Instant>> field) {
    return optional(name, field.andThen(time -> time.map(JsonBuilder::timeOf)));
  }

  FieldTable<T> constant(Value value, String... names) {
    Stream.of(names).forEach(name -> value(name, any -> value));
    return this;
  }

  /** The fields that nearly every object has. */
  FieldTable<T> ownedBy(Function<T, String> creator) {
    return constant(Value.of("tenant"), "visibility", "resource_availability")
        .constant(Value.of(false), "private_resource")
        .constant(Value.of(Router.TENANT), "tenant_name")
        .text("created_by", creator);
  }

  /** Another name by which requests may sort and filter. */
  FieldTable<T> alias(String name, String field) {
    aliases.put(name, field);
    return this;
  }

  Optional<Function<T, Value>> field(String name) {
    return Optional.ofNullable(fields.get(aliases.getOrDefault(name, name)));
  }

  Function<T, Value> require(String name, String code) {
    return field(name)
        .orElseThrow(
            () ->
                new ApiError(
                    400,
                    code,
                    "there is no field '%s' (there are: %s)"
                        .formatted(name, String.join(", ", fields.keySet()))));
  }

  /** Gives an object the fields that {@code _include} names, or else all. */
  Function<T, Value> viewFor(ApiRequest request) {
    Map<String, Function<T, Value>> included = new LinkedHashMap<>();
    request.all("_include").stream()
        .flatMap(names -> Stream.of(names.split(",")))
        .filter(name -> !name.isBlank())
        .forEach(
            name ->
                included.put(name.strip(), require(name.strip(), "no_such_include_field_error")));
    Map<String, Function<T, Value>> shown = included.isEmpty() ? fields : included;
    return item -> {
      Map<String, Value> values = new LinkedHashMap<>();
      shown.forEach((name, field) -> values.put(name, field.apply(item)));
      return new Value.Dict(values);
    };
  }

  ApiResponse one(ApiRequest request, T item) {
    return request.answer(viewFor(request).apply(item));
  }

  /** Checks {@code _include} first, so that a wrong one changes nothing. */
  ApiResponse after(ApiRequest request, int status, Supplier<T> change) {
    Function<T, Value> view = viewFor(request);
    return request.answer(status, view.apply(change.get()));
  }

  ApiResponse list(ApiRequest request, Stream<T> items) {
    ListPage<T> page = new ListPage<>(this, request, ListPage.USUAL_SIZE);
    items.forEachOrdered(page);
    return page.response();
  }
}
