package dev.orrery.plugins.openstack.client;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import java.io.FileNotFoundException;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * One request, before it has a token.
 *
 * @param isUpload whether it may take any time
 */
public record Request(
    String method,
    Address address,
    HttpRequest.BodyPublisher body,
    Map<String, String> headers,
    boolean isUpload) {
  public static Request of(String method, Address address) {
    return new Request(method, address, HttpRequest.BodyPublishers.noBody(), Map.of(), false);
  }

  public static Request of(String method, Address address, Value json) {
    return new Request(
        method,
        address,
        HttpRequest.BodyPublishers.ofString(ValueJson.write(json)),
        Map.of("Content-Type", "application/json"),
        false);
  }

  public static Request upload(Address address, Path file) throws FileNotFoundException {
    return new Request(
        "PUT",
        address,
        HttpRequest.BodyPublishers.ofFile(file),
        Map.of("Content-Type", "application/octet-stream"),
        true);
  }

  public Request with(String header, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(header, value);
    return new Request(method, address, body, more, isUpload);
  }

  @Override
  public String toString() {
    return method + " " + address.withoutQuery();
  }
}
