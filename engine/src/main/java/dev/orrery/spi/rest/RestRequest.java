package dev.orrery.spi.rest;

import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.dsl.api.value.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A request to Cloudify's REST API.
 *
 * @param path the segments after {@code /api/}, such as {@code v3.1}, {@code secrets} and a key
 * @param body its sensitive parts may be marked
 * @param archive what an upload sends beside the body
 * @param idempotencyKey makes a request that starts an execution safe to repeat
 */
public record RestRequest(
    String method,
    List<String> path,
    Map<String, List<String>> query,
    Value.Dict body,
    Optional<FileContent> archive,
    Optional<String> idempotencyKey) {
  public RestRequest withBody(Value.Dict other) {
    return new RestRequest(method, path, query, other, archive, idempotencyKey);
  }

  public RestRequest withIdempotencyKey(String key) {
    return new RestRequest(method, path, query, body, archive, Optional.of(key));
  }
}
