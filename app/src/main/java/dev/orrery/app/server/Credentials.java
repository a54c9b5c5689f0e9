package dev.orrery.app.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.app.access.Login;
import dev.orrery.app.access.Logins;
import dev.orrery.app.http.Exchange;
import dev.orrery.app.http.Router;
import dev.orrery.app.remote.Endpoint;
import dev.orrery.app.web.Sessions;
import java.util.Base64;
import java.util.Optional;

/** Knows a request's sender by a token, a password or the console's cookie. */
record Credentials(Logins logins, Sessions sessions) implements Router.Gate {
  @Override
  public Optional<Login> identify(Exchange exchange) {
    return byHeaders(exchange).or(() -> sessions.identify(exchange));
  }

  private Optional<Login> byHeaders(Exchange exchange) {
    String[] authorization = exchange.header("Authorization").orElse("").split(" ", 2);
    Optional<String> token =
        exchange.header(Endpoint.TOKEN_HEADER).or(() -> credentialsOf("Bearer", authorization));
    if (token.isPresent()) {
      return logins.byToken(token.get());
    }
    return credentialsOf("Basic", authorization)
        .flatMap(Credentials::decoded)
        .map(pair -> pair.split(":", 2))
        .filter(pair -> pair.length == 2)
        .flatMap(pair -> logins.byPassword(pair[0], pair[1], exchange.address()));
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
