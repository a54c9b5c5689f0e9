package dev.orrery.app.http;

import dev.orrery.app.access.Identity;
import dev.orrery.dsl.api.value.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A request that has been let in. */
public record Request(
    Identity who, Map<String, String> names, Map<String, List<String>> query, Exchange exchange) {
  /** The segment that stands for this name of the route's path. */
  public String name(String name) {
    return Objects.requireNonNull(names.get(name), name);
  }

  public String id() {
    return name("id");
  }

  /** Every value of a query parameter. */
  public List<String> all(String parameter) {
    return query.getOrDefault(parameter, List.of());
  }

  /** The query, with the last value of each parameter. */
  public Given parameters() {
    Map<String, Value> last = new LinkedHashMap<>();
    query.forEach((name, values) -> last.put(name, Value.of(values.get(values.size() - 1))));
    return new Given(new Value.Dict(last));
  }

  /** The body, which must be a JSON object or empty. */
  public Given body() {
    return Given.parse(exchange.body().text());
  }

  /** JSON in which sensitive values are shown to those who may see them. */
  public Response answer(int status, Value body) {
    return Response.json(status, who.shown(body));
  }

  public Response answer(Value body) {
    return answer(200, body);
  }
}
