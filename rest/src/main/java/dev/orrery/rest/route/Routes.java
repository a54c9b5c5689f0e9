package dev.orrery.rest.route;

import dev.orrery.api.Refusal;
import dev.orrery.rest.access.AuthenticatedUser;
import dev.orrery.rest.access.Authenticator;
import dev.orrery.rest.access.HiddenSecrets;
import dev.orrery.rest.access.Role;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds and runs a request's route, and puts whatever goes wrong into Cloudify's shape. */
public record Routes(List<Route> all) {
  public static final String TENANT = "default_tenant";
  private static final Logger LOG = LoggerFactory.getLogger(Routes.class);

  /** The route that a request asks for, if there is one. */
  public Optional<Route> find(IncomingRequest incoming) {
    List<String> segments = incoming.segments();
    return all.stream()
        .filter(each -> each.takes(incoming.method()) && each.match(segments).isPresent())
        .findFirst();
  }

  /** The error for a request that has no route. */
  public ApiError missing(IncomingRequest incoming) {
    List<String> segments = incoming.segments();
    String what =
        "this server does not have %s /%s".formatted(incoming.method(), String.join("/", segments));
    return all.stream().noneMatch(each -> each.match(segments).isPresent())
        ? ApiError.notFound(what)
        : new ApiError(405, "method_not_allowed_error", what);
  }

  public static void requireTenant(IncomingRequest incoming) {
    if (!incoming.header("Tenant").orElse(TENANT).equals(TENANT)) {
      throw ApiError.forbidden("the only tenant is " + TENANT);
    }
  }

  public static void require(Role needed, AuthenticatedUser who) {
    if (!who.role().covers(needed)) {
      throw ApiError.forbidden(
          "this needs the role %s, and '%s' has the role %s"
              .formatted(needed.label(), who.name(), who.role().label()));
    }
  }

  public static ApiResponse run(Route route, AuthenticatedUser who, IncomingRequest incoming) {
    try {
      return route
          .handler()
          .handle(
              new ApiRequest(
                  who, route.match(incoming.segments()).orElseThrow(), incoming.query(), incoming));
    } catch (IOException | RuntimeException | StackOverflowError e) {
      return explain(e);
    }
  }

  public static ApiResponse explain(Throwable failure) {
    if (failure instanceof CompletionException && failure.getCause() != null) {
      return explain(failure.getCause());
    }
    if (failure instanceof ApiError error) {
      return error.response();
    }
    if (failure instanceof Refusal refusal) {
      return ApiError.of(refusal).response();
    }
    if (failure instanceof HiddenSecrets.NotTheirs) {
      return ApiError.forbidden(String.valueOf(failure.getMessage())).response();
    }
    if (failure instanceof Authenticator.TooSoon early) {
      return ApiError.tooMany("too many failed log-ins; wait, and try again")
          .retryAfter(early.left())
          .response();
    }
    LOG.error("A request failed", failure);
    return new ApiError(500, "internal_server_error", "the server failed; its log says why")
        .response();
  }
}
