package dev.orrery.app.web;

import dev.orrery.app.access.Identity;
import dev.orrery.app.access.Login;
import dev.orrery.app.access.Logins;
import dev.orrery.app.access.Role;
import dev.orrery.app.access.Tokens;
import dev.orrery.app.http.ApiError;
import dev.orrery.app.http.Exchange;
import dev.orrery.app.http.Given;
import dev.orrery.app.http.Request;
import dev.orrery.app.http.Response;
import dev.orrery.app.http.Route;
import dev.orrery.app.view.Fields;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A browser's log-in: a token in a cookie that scripts cannot read. */
public record Sessions(Logins logins, Tokens tokens) {
  private static final String COOKIE = "orrery-session";
  private static final Duration LIFE = Duration.ofHours(12);
  private static final Optional<String> PURPOSE = Optional.of("a log-in to the console");

  /** A page of another origin cannot send it, since this server grants no preflight. */
  private static final String PROOF = "X-Orrery-Console";

  public List<Route> routes() {
    return List.of(
        Route.of(
            "GET /session",
            Role.NOBODY,
            request -> describe(identify(request.exchange()).map(Login::who))),
        Route.of("POST /session", Role.NOBODY, this::logIn),
        Route.of("DELETE /session", Role.NOBODY, this::logOut));
  }

  /** To SameSite, another port of this host is the same site. So a change needs proof as well. */
  public Optional<Login> identify(Exchange exchange) {
    return exchange
        .cookie(COOKIE)
        .filter(any -> exchange.method().equals("GET") || exchange.header(PROOF).isPresent())
        .filter(any -> !exchange.isSocketOfAnotherOrigin())
        .flatMap(logins::byToken);
  }

  private Response logIn(Request request) {
    requireProof(request);
    Given body = request.body();
    Identity who =
        logins
            .byPassword(
                body.required("username"), body.required("password"), request.exchange().address())
            .orElseThrow(
                () -> new ApiError(401, "unauthorized_error", "the user or the password is wrong"))
            .who();
    Tokens.Issued issued = tokens.issue(who, PURPOSE, Optional.of(Instant.now().plus(LIFE)));
    return withCookie(
        request, describe(Optional.of(who)), issued.token().valueWith(issued.secret()), LIFE);
  }

  private Response logOut(Request request) {
    requireProof(request);
    request.exchange().cookie(COOKIE).flatMap(tokens::find).ifPresent(tokens::revoke);
    return withCookie(request, Response.empty(), "", Duration.ZERO);
  }

  private static void requireProof(Request request) {
    if (request.exchange().header(PROOF).isEmpty()) {
      throw ApiError.bad("the header " + PROOF + " is needed");
    }
  }

  private static Response withCookie(
      Request request, Response response, String value, Duration life) {
    return response.with(
        "Set-Cookie",
        "%s=%s; Max-Age=%d; Path=/; HttpOnly; SameSite=Strict%s"
            .formatted(
                COOKIE, value, life.toSeconds(), request.exchange().isSecure() ? "; Secure" : ""));
  }

  private static Response describe(Optional<Identity> who) {
    return Response.json(
        200,
        new Fields()
            .text("username", who.map(Identity::name))
            .text("role", who.map(each -> each.role().label()))
            .build());
  }
}
