package dev.orrery.server.api;

import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.apache.pekko.http.javadsl.model.HttpRequest;

/** The platform's own authentication, in place of Orrery's users, passwords and tokens. */
@FunctionalInterface
public interface PlatformAuthenticator {
  /**
   * Says who sent a request. It is asked again about the same request when a body has arrived late,
   * and every three seconds while the answer stays open, so that a log-out ends a stream.
   *
   * @param request with its headers and attributes, but no body
   * @return none to refuse with 401. A failure, or no answer within ten seconds, gives 503
   */
  CompletionStage<Optional<PlatformUser>> authenticate(HttpRequest request);
}
