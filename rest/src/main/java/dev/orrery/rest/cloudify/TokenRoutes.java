package dev.orrery.rest.cloudify;

import dev.orrery.api.schedule.Timing;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.access.TokenStore;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.route.ApiRequest;
import dev.orrery.rest.route.ApiResponse;
import dev.orrery.rest.route.RequestFields;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.view.FieldTable;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

record TokenRoutes(TokenStore tokens) {
  private static final FieldTable<TokenStore.Issued> TOKEN =
      new FieldTable<TokenStore.Issued>()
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
    RestResource<TokenStore.Issued> resource = new RestResource<>(TOKEN);
    RestResource<TokenStore.Issued> issued = new RestResource<>(TokenRoutes::tableWithSecret);
    return List.of(
        Route.of("POST /tokens", Role.VIEWER, issued.after(200, this::issue)),
        Route.of("GET /tokens", Role.VIEWER, resource.list(this::visible)),
        Route.of("GET /tokens/{id}", Role.VIEWER, resource.one(this::require)),
        Route.of("DELETE /tokens/{id}", Role.VIEWER, this::revoke));
  }

  /** A token that an execution gets is masked in its log. */
  private static FieldTable<TokenStore.Issued> tableWithSecret(ApiRequest request) {
    return request.incoming().caller().isEmpty()
        ? TOKEN
        : new FieldTable<TokenStore.Issued>()
            .and(TOKEN)
            .value("value", TOKEN.field("value").orElseThrow().andThen(Sensitives::mark));
  }

  private TokenStore.Issued issue(ApiRequest request) {
    RequestFields body = request.body();
    Instant now = Instant.now();
    Optional<Instant> expiry = body.text("expiration_date").map(time -> Timing.timeOf(time, now));
    if (expiry.filter(now::isAfter).isPresent()) {
      throw ApiError.bad("'expiration_date' has passed");
    }
    return tokens.issue(request.who(), body.text("description"), expiry, request.requester());
  }

  private ApiResponse revoke(ApiRequest request) {
    if (!tokens.wasRevoked(request.id(), request.requester())) {
      tokens.revoke(require(request).token(), request.requester());
    }
    return ApiResponse.empty();
  }

  private TokenStore.Issued require(ApiRequest request) {
    return visible(request)
        .filter(each -> each.token().id().equals(request.id()))
        .findFirst()
        .orElseThrow(() -> ApiError.notFound("you have no token '%s'".formatted(request.id())));
  }

  private Stream<TokenStore.Issued> visible(ApiRequest request) {
    return tokens.visibleTo(request.who()).stream()
        .map(token -> new TokenStore.Issued(token, Sensitives.MASK));
  }
}
