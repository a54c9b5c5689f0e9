package dev.orrery.plugins.ctx;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.Digest;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.rest.RestRequest;
import dev.orrery.spi.rest.RestResponse;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Answers the REST client of one attempt. */
final class OperationRestCalls implements CtxObject.Action {
  private final Invocation invocation;
  private final Map<Digest, Integer> timesAsked = new ConcurrentHashMap<>();

  OperationRestCalls(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Value answer(CtxArguments call) throws InterruptedException {
    return invocation.revealed(RestCalls.answerOf(send(RestCalls.requestOf(call))));
  }

  private RestResponse send(RestRequest request) throws InterruptedException {
    Optional<OwnInstanceUpdate> own = OwnInstanceUpdate.of(request, invocation);
    if (own.isPresent()) {
      return own.get().apply();
    }
    if (request.method().equals("GET")) {
      return invocation.neighbourhood().rest(request);
    }
    invocation.confirmTurn();
    RestRequest marked = request.withBody((Value.Dict) invocation.marked(request.body()));
    return invocation.neighbourhood().rest(marked.withIdempotencyKey(keyOf(marked)));
  }

  /** The same when a crash makes the attempt run again, so that no execution starts twice. */
  private String keyOf(RestRequest request) {
    Digest digest =
        Digest.of(
            (request.path() + ValueJson.plain(Sensitives.mask(request.body()))).getBytes(UTF_8));
    return "%s/%d/%s/%d"
        .formatted(
            invocation.idempotencyKey(),
            invocation.retryNumber(),
            digest.hex(),
            timesAsked.merge(digest, 1, Integer::sum));
  }
}
