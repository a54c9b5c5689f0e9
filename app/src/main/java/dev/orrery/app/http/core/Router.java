package dev.orrery.app.http.core;

import dev.orrery.api.Refusal;
import dev.orrery.app.access.AuthenticatedUser;
import dev.orrery.app.access.Authenticator;
import dev.orrery.app.access.HiddenSecrets;
import dev.orrery.app.access.Login;
import dev.orrery.app.access.Role;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lets a request in, finds its route, and puts whatever goes wrong into Cloudify's shape. */
public record Router(List<Route> routes, Authentication authentication, Observer observer) {
  public static final String TENANT = "default_tenant";
  static final Login NOBODY = new Login.Lasting(AuthenticatedUser.NOBODY);
  private static final Logger LOG = LoggerFactory.getLogger(Router.class);

  /** Says who sent a request, unless its credentials are missing or wrong. */
  public interface Authentication {
    Optional<Login> identify(IncomingRequest incoming);
  }

  /** Hears of each answer. */
  public interface Observer {
    void answered(Optional<Route> route, int status, Duration taken);
  }

  /** The route that a request asks for, if there is one. */
  Optional<Route> routeOf(IncomingRequest incoming) {
    List<String> segments = incoming.segments();
    return routes.stream()
        .filter(each -> each.takes(incoming.method()) && each.match(segments).isPresent())
        .findFirst();
  }

  /**
   * Returns only if there is a route, and the sender may use it. It may block, but not for an open
   * route.
   */
  Login admit(IncomingRequest incoming, Optional<Route> route) {
    Login login =
        route.filter(open -> open.role() == Role.NOBODY).isPresent() ? NOBODY : identify(incoming);
    require(route.orElseThrow(() -> noRoute(incoming)).role(), login.who());
    return login;
  }

  static ApiResponse run(Route route, AuthenticatedUser who, IncomingRequest incoming) {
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

  public static void require(Role needed, AuthenticatedUser who) {
    if (!who.role().covers(needed)) {
      throw ApiError.forbidden(
          "this needs the role %s, and '%s' has the role %s"
              .formatted(needed.label(), who.name(), who.role().label()));
    }
  }

  private Login identify(IncomingRequest incoming) {
    Login login = authentication.identify(incoming).orElseThrow(ApiError::unauthorized);
    if (!incoming.header("Tenant").orElse(TENANT).equals(TENANT)) {
      throw ApiError.forbidden("the only tenant is " + TENANT);
    }
    return login;
  }

  private ApiError noRoute(IncomingRequest incoming) {
    List<String> segments = incoming.segments();
    String what =
        "this server does not have %s /%s".formatted(incoming.method(), String.join("/", segments));
    return routes.stream().noneMatch(each -> each.match(segments).isPresent())
        ? ApiError.notFound(what)
        : new ApiError(405, "method_not_allowed_error", what);
  }

  static ApiResponse explain(Throwable failure) {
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
