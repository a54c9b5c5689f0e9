package dev.orrery.rest.cloudify;

import dev.orrery.api.ExecutionLimits;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.route.RequestFields;
import java.util.Optional;
import java.util.function.Function;

/** Reads an execution's time limit and retry options from a request. */
final class LimitFields {
  private LimitFields() {}

  static ExecutionLimits of(RequestFields body) {
    return over(ExecutionLimits.NONE, body);
  }

  /** A field that is left out keeps its value, and a null removes it. */
  static ExecutionLimits over(ExecutionLimits was, RequestFields body) {
    return new ExecutionLimits(
        read(body, "time_limit", ExecutionLimits::durationOf, was.timeLimit()),
        read(body, "task_retries", LimitFields::retriesOf, was.taskRetries()),
        read(body, "task_retry_interval", ExecutionLimits::durationOf, was.taskRetryInterval()));
  }

  private static <T> Optional<T> read(
      RequestFields body, String name, Function<String, T> parse, Optional<T> was) {
    try {
      return body.values().get(name).isEmpty()
          ? was
          : body.get(name).map(Value::display).map(parse);
    } catch (Refusal e) {
      throw ApiError.bad("'%s': %s".formatted(name, e.getMessage()));
    }
  }

  private static int retriesOf(String text) {
    if (!text.matches("-1|[0-9]{1,9}")) {
      throw Refusal.invalid("it must be a whole number, 0 or more, or -1 for no limit");
    }
    return Integer.parseInt(text);
  }
}
