package dev.orrery.app.rest;

import dev.orrery.api.schedule.Timing;
import dev.orrery.app.access.Role;
import dev.orrery.app.access.Tokens;
import dev.orrery.app.http.ApiError;
import dev.orrery.app.http.Given;
import dev.orrery.app.http.Request;
import dev.orrery.app.http.Response;
import dev.orrery.app.http.Route;
import dev.orrery.dsl.api.value.Sensitives;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

record TokenRoutes(Tokens tokens) {
  private static final Resource<Tokens.Issued> TOKEN =
      new Resource<Tokens.Issued>()
          .text("id", each -> each.token().id())
          .text("value", each -> each.token().valueWith(each.secret()))
          .text("username", each -> each.token().username())
          .text(
              "role",
              each -> each.token().role() == Role.ADMIN ? "sys_admin" : each.token().role().label())
          .optional("description", each -> each.token().description())
          .optionalTime("expiration_date", each -> each.token().expiresAt())
          .optionalTime("last_used", each -> each.token().lastUsed())
          .time("created_at", each -> each.token().createdAt());

  List<Route> all() {
    return List.of(
        Route.of(
            "POST /tokens",
            Role.VIEWER,
            request -> TOKEN.after(request, 200, () -> issue(request))),
        Route.of(
            "GET /tokens",
            Role.VIEWER,
            request ->
                TOKEN.list(
                    request, tokens.visibleTo(request.who()).stream().map(TokenRoutes::masked))),
        Route.of(
            "GET /tokens/{id}",
            Role.VIEWER,
            request -> TOKEN.one(request, masked(require(request)))),
        Route.of("DELETE /tokens/{id}", Role.VIEWER, this::revoke));
  }

  private Tokens.Issued issue(Request request) {
    Given body = request.body();
    Instant now = Instant.now();
    Optional<Instant> expiry = body.text("expiration_date").map(time -> Timing.timeOf(time, now));
    if (expiry.filter(now::isAfter).isPresent()) {
      throw ApiError.bad("'expiration_date' has passed");
    }
    return tokens.issue(request.who(), body.text("description"), expiry);
  }

  private Response revoke(Request request) {
    tokens.revoke(require(request));
    return Response.empty();
  }

  private Tokens.Token require(Request request) {
    return tokens.visibleTo(request.who()).stream()
        .filter(each -> each.id().equals(request.id()))
        .findFirst()
        .orElseThrow(() -> ApiError.notFound("you have no token '%s'".formatted(request.id())));
  }

  private static Tokens.Issued masked(Tokens.Token token) {
    return new Tokens.Issued(token, Sensitives.MASK);
  }
}
