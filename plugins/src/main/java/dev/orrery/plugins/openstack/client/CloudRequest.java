package dev.orrery.plugins.openstack.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.dsl.api.net.WebRequest;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * One request, before it has a token.
 *
 * @param isUpload whether it may take any time
 */
public record CloudRequest(
    String method,
    RequestPath address,
    WebRequest.Body body,
    Map<String, String> headers,
    boolean isUpload) {
  public static CloudRequest of(String method, RequestPath address) {
    return new CloudRequest(method, address, WebRequest.Body.NONE, Map.of(), false);
  }

  public static CloudRequest of(String method, RequestPath address, Value json) {
    return new CloudRequest(
        method,
        address,
        WebRequest.Body.of(ValueJson.write(json).getBytes(UTF_8)),
        Map.of("Content-Type", "application/json"),
        false);
  }

  public static CloudRequest upload(RequestPath address, Path file) throws IOException {
    return new CloudRequest(
        "PUT",
        address,
        WebRequest.Body.of(file),
        Map.of("Content-Type", "application/octet-stream"),
        true);
  }

  public CloudRequest with(String header, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(header, value);
    return new CloudRequest(method, address, body, more, isUpload);
  }

  @Override
  public String toString() {
    return method + " " + address.withoutQuery();
  }
}
