package dev.orrery.server.http;

import dev.orrery.rest.access.AuthenticatedUser;
import dev.orrery.rest.access.Login;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.support.Futures;
import dev.orrery.server.api.PlatformAuthenticator;
import dev.orrery.server.api.PlatformUser;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import org.apache.pekko.http.javadsl.model.HttpEntities;
import org.apache.pekko.http.javadsl.model.HttpRequest;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks the platform who sent a request. A browser adds the platform's credentials to any page's
 * requests, whatever their form, so what another origin's page could send is refused before.
 */
public record PlatformAuthentication(PlatformAuthenticator platform)
    implements Router.Authentication {
  private static final Logger LOG = LoggerFactory.getLogger(PlatformAuthentication.class);
  private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(10);

  /** It holds for as long as the platform gives the same answer. */
  private record PlatformLogin(
      AuthenticatedUser who, PlatformAuthentication from, HttpRequest request) implements Login {
    @Override
    public CompletionStage<Boolean> whetherStillValid() {
      return from.ask(request).thenApply(Optional.of(who)::equals);
    }

    @Override
    public boolean isStillValid() {
      return Futures.await(whetherStillValid());
    }

    @Override
    public String toString() {
      return who.toString();
    }
  }

  @Override
  public CompletionStage<Optional<Login>> identify(HttpIncomingRequest incoming) {
    HttpRequest head = incoming.request().withEntity(HttpEntities.EMPTY);
    boolean onlyReads = incoming.method().equals("GET") && incoming.upgrade().isEmpty();
    if (onlyReads || incoming.hasProof() || incoming.isFromOwnOrigin()) {
      return logIn(head);
    }
    if (incoming.header("Origin").or(() -> incoming.header("Sec-Fetch-Site")).isPresent()) {
      throw ApiError.forbidden("a page of another origin may not send this request");
    }
    // Either no browser, or one that does not say whose page this is.
    return logIn(head.removeHeader("Cookie"))
        .thenApply(
            login -> {
              if (login.isEmpty() && incoming.header("Cookie").isPresent()) {
                throw new ApiError(
                    401,
                    "unauthorized_error",
                    "for this request, a cookie counts only with the header "
                        + HttpIncomingRequest.PROOF);
              }
              return login;
            });
  }

  private CompletionStage<Optional<Login>> logIn(HttpRequest request) {
    return ask(request).thenApply(user -> user.map(who -> new PlatformLogin(who, this, request)));
  }

  /** The sender is unknown, so the platform's own words go only to the log. */
  private CompletionStage<Optional<AuthenticatedUser>> ask(HttpRequest request) {
    return CompletableFuture.completedFuture(request)
        .thenCompose(platform::authenticate)
        .thenApply(user -> user.map(PlatformAuthentication::identityOf))
        .orTimeout(TIME_TO_ANSWER.toSeconds(), TimeUnit.SECONDS)
        .exceptionally(
            failure -> {
              LOG.warn("The platform's authenticator failed", failure);
              throw ApiError.unavailable("the platform cannot say who you are; its log says why");
            });
  }

  private static AuthenticatedUser identityOf(PlatformUser user) {
    return new AuthenticatedUser(
        user.name(),
        switch (user.role()) {
          case VIEWER -> Role.VIEWER;
          case OPERATOR -> Role.OPERATOR;
          case ADMIN -> Role.ADMIN;
        });
  }
}
