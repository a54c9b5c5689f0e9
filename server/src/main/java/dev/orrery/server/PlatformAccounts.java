package dev.orrery.server;

import dev.orrery.api.Refusal;
import dev.orrery.api.Requester;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.access.UserStore;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.route.ApiRequest;
import dev.orrery.rest.route.ApiResponse;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.view.JsonBuilder;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** What stands in for Orrery's own users, tokens and sessions where the platform authenticates. */
final class PlatformAccounts {
  static final UserStore NO_USERS =
      new UserStore() {
        @Override
        public UserStore as(Requester requester) {
          return this;
        }

        @Override
        public CompletionStage<Info> create(String name, Role role, String password) {
          return CompletableFuture.failedStage(refusal());
        }

        @Override
        public CompletionStage<Info> setPassword(String name, String password) {
          return CompletableFuture.failedStage(refusal());
        }

        @Override
        public CompletionStage<List<Info>> list() {
          return CompletableFuture.failedStage(refusal());
        }

        @Override
        public CompletionStage<Void> delete(String name) {
          return CompletableFuture.failedStage(refusal());
        }
      };

  private static final String SESSION = "/orrery/v1/session";
  private static final String TOKENS = "/api/v3.1/tokens";

  private PlatformAccounts() {}

  /** The route itself, unless it is about accounts. */
  static Route inPlaceOf(Route own) {
    if (own.path().equals(SESSION) && own.method().equals("GET")) {
      return Route.of(own.toString(), Role.VIEWER, PlatformAccounts::describe);
    }
    return own.path().equals(SESSION) || own.path().startsWith(TOKENS)
        ? Route.of(own.toString(), own.role(), any -> ApiError.of(refusal()).response())
        : own;
  }

  private static ApiResponse describe(ApiRequest request) {
    return request.answer(
        new JsonBuilder()
            .text("username", request.who().name())
            .text("role", request.who().role().label())
            .value("platform", Value.of(true))
            .build());
  }

  private static Refusal refusal() {
    return Refusal.unsupported(
        "the platform authenticates this server's users, so it has no users, tokens or log-in of its own");
  }
}
