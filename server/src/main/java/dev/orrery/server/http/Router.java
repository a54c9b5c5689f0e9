package dev.orrery.server.http;

import dev.orrery.rest.access.AuthenticatedUser;
import dev.orrery.rest.access.Login;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.route.Routes;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Lets a request in, and finds its route. */
public record Router(List<Route> routes, Authentication authentication, Observer observer) {
  static final Login NOBODY = new Login.Lasting(AuthenticatedUser.NOBODY);

  /** Says who sent a request, unless its credentials are missing or wrong. */
  public interface Authentication {
    CompletionStage<Optional<Login>> identify(HttpIncomingRequest incoming);
  }

  /** Hears of each answer. */
  public interface Observer {
    void answered(Optional<Route> route, int status, Duration taken);
  }

  Optional<Route> routeOf(HttpIncomingRequest incoming) {
    return new Routes(routes).find(incoming);
  }

  /**
   * Succeeds only if there is a route, and the sender may use it. It may block, but not for an open
   * route.
   */
  CompletableFuture<Login> admit(HttpIncomingRequest incoming, Optional<Route> route) {
    if (route.filter(open -> open.role() == Role.NOBODY).isPresent()) {
      return CompletableFuture.completedFuture(NOBODY);
    }
    return authentication
        .identify(incoming)
        .toCompletableFuture()
        .thenApply(
            found -> {
              Login login = found.orElseThrow(ApiError::unauthorized);
              Routes.requireTenant(incoming);
              Routes.require(
                  route.orElseThrow(() -> new Routes(routes).missing(incoming)).role(),
                  login.who());
              return login;
            });
  }
}
