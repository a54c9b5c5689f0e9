package dev.orrery.server.console;

import dev.orrery.api.Requester;
import dev.orrery.rest.access.AuthenticatedUser;
import dev.orrery.rest.access.Authenticator;
import dev.orrery.rest.access.Login;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.access.TokenStore;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.route.ApiRequest;
import dev.orrery.rest.route.ApiResponse;
import dev.orrery.rest.route.RequestFields;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.view.JsonBuilder;
import dev.orrery.server.http.HttpIncomingRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A browser's log-in: a token in a cookie that scripts cannot read. */
public record BrowserSessions(Authenticator authenticator, TokenStore tokens) {
  private static final String COOKIE = "orrery-session";
  private static final Duration LIFE = Duration.ofHours(12);
  private static final Optional<String> PURPOSE = Optional.of("a log-in to the console");

  public List<Route> routes() {
    return List.of(
        Route.of(
            "GET /session",
            Role.NOBODY,
            request -> describe(identify(HttpIncomingRequest.of(request)).map(Login::who))),
        Route.of("POST /session", Role.NOBODY, this::logIn),
        Route.of("DELETE /session", Role.NOBODY, this::logOut));
  }

  /** To SameSite, another port of this host is the same site. So a change needs proof as well. */
  public Optional<Login> identify(HttpIncomingRequest incoming) {
    return incoming
        .cookie(COOKIE)
        .filter(any -> incoming.method().equals("GET") || incoming.hasProof())
        .filter(any -> !incoming.isSocketOfAnotherOrigin())
        .flatMap(authenticator::byToken);
  }

  private ApiResponse logIn(ApiRequest request) {
    requireProof(request);
    RequestFields body = request.body();
    AuthenticatedUser who =
        authenticator
            .byPassword(
                body.required("username"),
                body.required("password"),
                HttpIncomingRequest.of(request).address())
            .orElseThrow(
                () -> new ApiError(401, "unauthorized_error", "the user or the password is wrong"))
            .who();
    TokenStore.Issued issued =
        tokens.issue(
            who, PURPOSE, Optional.of(Instant.now().plus(LIFE)), Requester.named(who.name()));
    return withCookie(
        request, describe(Optional.of(who)), issued.token().valueWith(issued.secret()), LIFE);
  }

  private ApiResponse logOut(ApiRequest request) {
    requireProof(request);
    HttpIncomingRequest.of(request)
        .cookie(COOKIE)
        .flatMap(tokens::find)
        .ifPresent(token -> tokens.revoke(token, Requester.named(token.username())));
    return withCookie(request, ApiResponse.empty(), "", Duration.ZERO);
  }

  private static void requireProof(ApiRequest request) {
    if (!HttpIncomingRequest.of(request).hasProof()) {
      throw ApiError.bad("the header " + HttpIncomingRequest.PROOF + " is needed");
    }
  }

  private static ApiResponse withCookie(
      ApiRequest request, ApiResponse response, String value, Duration life) {
    return response.with(
        "Set-Cookie",
        "%s=%s; Max-Age=%d; Path=%s/; HttpOnly; SameSite=Strict%s"
            .formatted(
                COOKIE,
                value,
                life.toSeconds(),
                HttpIncomingRequest.of(request).prefix().replace(";", "%3B"),
                HttpIncomingRequest.of(request).isSecure() ? "; Secure" : ""));
  }

  private static ApiResponse describe(Optional<AuthenticatedUser> who) {
    return ApiResponse.json(
        200,
        new JsonBuilder()
            .text("username", who.map(AuthenticatedUser::name))
            .text("role", who.map(each -> each.role().label()))
            .build());
  }
}
