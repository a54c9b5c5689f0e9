package dev.orrery.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.rest.access.Authenticator;
import dev.orrery.rest.access.Login;
import dev.orrery.server.console.BrowserSessions;
import dev.orrery.server.http.HttpIncomingRequest;
import dev.orrery.server.http.Router;
import dev.orrery.server.rpc.ServerAddress;
import java.util.Base64;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Knows a request's sender by a token, a password or the console's cookie. */
record RequestAuthenticator(Authenticator authenticator, BrowserSessions sessions)
    implements Router.Authentication {
  @Override
  public CompletionStage<Optional<Login>> identify(HttpIncomingRequest incoming) {
    return CompletableFuture.completedStage(
        byHeaders(incoming).or(() -> sessions.identify(incoming)));
  }

  private Optional<Login> byHeaders(HttpIncomingRequest incoming) {
    String[] authorization = incoming.header("Authorization").orElse("").split(" ", 2);
    Optional<String> token =
        incoming
            .header(ServerAddress.TOKEN_HEADER)
            .or(() -> credentialsOf("Bearer", authorization));
    if (token.isPresent()) {
      return authenticator.byToken(token.get());
    }
    return credentialsOf("Basic", authorization)
        .flatMap(RequestAuthenticator::decoded)
        .map(pair -> pair.split(":", 2))
        .filter(pair -> pair.length == 2)
        .flatMap(pair -> authenticator.byPassword(pair[0], pair[1], incoming.address()));
  }

  private static Optional<String> credentialsOf(String scheme, String[] authorization) {
    return authorization.length == 2 && authorization[0].equalsIgnoreCase(scheme)
        ? Optional.of(authorization[1].strip())
        : Optional.empty();
  }

  private static Optional<String> decoded(String base64) {
    try {
      return Optional.of(new String(Base64.getDecoder().decode(base64), UTF_8));
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }
}
