package dev.orrery.rest.route;

import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.support.Futures;
import dev.orrery.rest.view.JsonBuilder;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** A refusal in Cloudify's shape. Its clients pick an exception by the code alone. */
public final class ApiError extends RuntimeException {
  private static final Duration USUAL_WAIT = Duration.ofSeconds(1);

  private final int status;
  private final String code;
  private final Duration retryAfter;
  private final transient Value.Dict more;

  public ApiError(int status, String code, String message) {
    this(status, code, message, USUAL_WAIT, Value.Dict.EMPTY);
  }

  private ApiError(int status, String code, String message, Duration retryAfter, Value.Dict more) {
    super(message, null, false, false);
    this.status = status;
    this.code = code;
    this.retryAfter = retryAfter;
    this.more = more;
  }

  public static ApiError bad(String message) {
    return new ApiError(400, "bad_parameters_error", message);
  }

  /** {@code cfy} looks for the first two words. */
  public static ApiError notFound(String message) {
    return new ApiError(404, "not_found_error", "not found: " + message);
  }

  public static ApiError forbidden(String message) {
    return new ApiError(403, "forbidden_error", message);
  }

  public static ApiError conflict(String message) {
    return new ApiError(409, "conflict_error", message);
  }

  public static ApiError unauthorized() {
    return new ApiError(401, "unauthorized_error", "the credentials are missing, wrong or expired");
  }

  public static ApiError tooLarge(String message) {
    return new ApiError(413, "request_too_large_error", message);
  }

  public static ApiError tooMany(String message) {
    return new ApiError(429, "too_many_requests_error", message);
  }

  public static ApiError unavailable(String message) {
    return new ApiError(503, "service_unavailable_error", message);
  }

  /** What a refusal means where a route has no code of its own for it. */
  public static ApiError of(Refusal refusal) {
    String message = String.valueOf(refusal.getMessage());
    return switch (refusal.reason()) {
      case NOT_FOUND -> notFound(message);
      case ALREADY_EXISTS, CONFLICT -> conflict(message);
      case INVALID, UNSUPPORTED -> bad(message);
      case BUSY -> new ApiError(400, "existing_running_execution_error", message);
      case RULED_OUT -> new ApiError(400, "unavailable_workflow_error", message);
      case OVERLOADED -> tooMany(message);
      case LOCKED, UNAVAILABLE -> unavailable(message);
      case DAMAGED -> new ApiError(500, "internal_server_error", message);
    };
  }

  /** Waits for the engine, whose refusals for these reasons are a 400 with this code. */
  public static <T> T awaitOr(String code, CompletionStage<T> stage, Refusal.Reason... reasons) {
    try {
      return Futures.await(stage);
    } catch (Refusal e) {
      throw List.of(reasons).contains(e.reason())
          ? new ApiError(400, code, String.valueOf(e.getMessage()))
          : e;
    }
  }

  ApiError retryAfter(Duration wait) {
    return new ApiError(status, code, String.valueOf(getMessage()), wait, more);
  }

  /** With one more field in its body. */
  public ApiError with(String name, Value value) {
    return new ApiError(
        status, code, String.valueOf(getMessage()), retryAfter, more.with(name, value));
  }

  public ApiResponse response() {
    Value.Dict body =
        new JsonBuilder()
            .text("message", String.valueOf(getMessage()))
            .text("error_code", code)
            .value("server_traceback", Value.none())
            .build();
    ApiResponse response = ApiResponse.json(status, body.withAll(more));
    return status == 429 || status == 503
        ? response.with("Retry-After", String.valueOf(retryAfter.plusMillis(999).toSeconds()))
        : response;
  }
}
