package dev.orrery.app.http;

import dev.orrery.api.Refusal;
import dev.orrery.app.access.HiddenSecrets;
import dev.orrery.app.access.Identity;
import dev.orrery.app.access.Logins;
import dev.orrery.app.access.Role;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lets a request in, finds its route, and puts whatever goes wrong into Cloudify's shape. */
public record Router(List<Route> routes, Gate gate, Observer observer) {
  public static final String TENANT = "default_tenant";
  private static final Logger LOG = LoggerFactory.getLogger(Router.class);

  /** Says who sent a request, unless its credentials are missing or wrong. */
  public interface Gate {
    Optional<Identity> identify(Exchange exchange);
  }

  /** Hears of each answer. */
  public interface Observer {
    void answered(Optional<Route> route, int status, Duration taken);
  }

  Response answer(Exchange exchange) {
    long began = System.nanoTime();
    List<String> segments = exchange.segments();
    List<Route> fitting = routes.stream().filter(each -> each.match(segments).isPresent()).toList();
    Optional<Route> route =
        fitting.stream().filter(each -> each.method().equals(exchange.method())).findFirst();
    Response response;
    try {
      Identity who =
          route.filter(open -> open.role() == Role.NOBODY).isPresent()
              ? Identity.NOBODY
              : admit(exchange);
      Route found = route.orElseThrow(() -> noRoute(exchange, fitting));
      require(found.role(), who);
      response =
          found
              .handler()
              .handle(
                  new Request(
                      who, found.match(segments).orElseThrow(), exchange.query(), exchange));
    } catch (IOException | RuntimeException | StackOverflowError e) {
      response = explain(e);
    }
    observer.answered(route, response.status(), Duration.ofNanos(System.nanoTime() - began));
    return response;
  }

  public static void require(Role needed, Identity who) {
    if (!who.role().covers(needed)) {
      throw ApiError.forbidden(
          "this needs the role %s, and '%s' has the role %s"
              .formatted(needed.label(), who.name(), who.role().label()));
    }
  }

  private Identity admit(Exchange exchange) {
    Identity who =
        gate.identify(exchange)
            .orElseThrow(
                () ->
                    new ApiError(
                        401,
                        "unauthorized_error",
                        "the credentials are missing, wrong or expired"));
    if (!exchange.header("Tenant").orElse(TENANT).equals(TENANT)) {
      throw ApiError.forbidden("the only tenant is " + TENANT);
    }
    return who;
  }

  private static ApiError noRoute(Exchange exchange, List<Route> otherMethods) {
    String what =
        "this server does not have %s /%s"
            .formatted(exchange.method(), String.join("/", exchange.segments()));
    return otherMethods.isEmpty()
        ? ApiError.notFound(what)
        : new ApiError(405, "method_not_allowed_error", what);
  }

  static Response explain(Throwable failure) {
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
    if (failure instanceof Logins.TooSoon early) {
      return ApiError.tooMany("too many failed log-ins; wait, and try again")
          .retryAfter(early.left())
          .response();
    }
    LOG.error("A request failed", failure);
    return new ApiError(500, "internal_server_error", "the server failed; its log says why")
        .response();
  }
}
