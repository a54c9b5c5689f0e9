package dev.orrery.plugins.ctx;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.Digest;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.rest.RestRequest;
import java.util.Map;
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
    RestRequest request = RestCalls.requestOf(call);
    if (!request.method().equals("GET")) {
      invocation.confirmTurn();
      request = request.withBody((Value.Dict) invocation.marked(request.body()));
      request = request.withIdempotencyKey(keyOf(request));
    }
    return invocation.revealed(RestCalls.answerOf(invocation.neighbourhood().rest(request)));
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
