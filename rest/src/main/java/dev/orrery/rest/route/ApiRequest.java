package dev.orrery.rest.route;

import dev.orrery.api.Orrery;
import dev.orrery.api.Requester;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.access.AuthenticatedUser;
import dev.orrery.rest.access.Role;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** A request that has been let in. */
public record ApiRequest(
    AuthenticatedUser who,
    Map<String, String> names,
    Map<String, List<String>> query,
    IncomingRequest incoming) {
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
  public RequestFields parameters() {
    Map<String, Value> last = new LinkedHashMap<>();
    query.forEach((name, values) -> last.put(name, Value.of(values.get(values.size() - 1))));
    return new RequestFields(new Value.Dict(last));
  }

  /** The body, which must be a JSON object or empty. */
  public RequestFields body() {
    return incoming.body().fields();
  }

  /** JSON in which sensitive values are shown to those who may see them. */
  public ApiResponse answer(int status, Value body) {
    if (incoming.caller().isPresent() && who.role().covers(Role.OPERATOR)) {
      // The engine reveals them, and so learns what to mask in the execution's log.
      return new ApiResponse(status, ApiResponse.JSON, new ApiResponse.Marked(body), Map.of());
    }
    return ApiResponse.json(status, who.shown(body));
  }

  public ApiResponse answer(Value body) {
    return answer(200, body);
  }

  /** Who asks, with the request's {@code _reason} and {@code Idempotency-Key}. */
  public Requester requester() {
    // An operation that runs again after a crash means its changes again, but for starting
    // executions.
    Optional<String> key =
        incoming.header("Idempotency-Key").filter(any -> incoming.caller().isEmpty());
    return new Requester(who.name(), all("_reason").stream().findFirst(), key);
  }

  /** The engine, in the name of whoever asks. */
  public Orrery on(Orrery engine) {
    return engine.as(requester());
  }

  /** A repeat must reach the engine, though a route can see that it could change nothing. */
  public boolean mayBeRepeat() {
    return requester().idempotencyKey().isPresent();
  }
}
