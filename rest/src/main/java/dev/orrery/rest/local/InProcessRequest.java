package dev.orrery.rest.local;

import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.route.IncomingRequest;
import dev.orrery.rest.route.RequestBody;
import dev.orrery.rest.route.RequestFields;
import dev.orrery.spi.rest.RestCaller;
import dev.orrery.spi.rest.RestRequest;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.Uncheck;

/** An execution's request, as the routes see it. Closing it removes its files. */
final class InProcessRequest implements IncomingRequest, RequestBody, AutoCloseable {
  private final RestRequest request;
  private final RestCaller caller;
  private final List<Path> files = new ArrayList<>();

  InProcessRequest(RestRequest request, RestCaller caller) {
    this.request = request;
    this.caller = caller;
  }

  @Override
  public String method() {
    return request.method();
  }

  @Override
  public List<String> segments() {
    return Stream.concat(Stream.of("api"), request.path().stream()).toList();
  }

  @Override
  public Map<String, List<String>> query() {
    return request.query();
  }

  @Override
  public Optional<String> header(String name) {
    return request.idempotencyKey().filter(any -> name.equals("Idempotency-Key"));
  }

  @Override
  public String host() {
    return "localhost";
  }

  @Override
  public RequestBody body() {
    return this;
  }

  @Override
  public Optional<RestCaller> caller() {
    return Optional.of(caller);
  }

  /**
   * Marks count inside objects such as inputs. An id may well contain a weak password's letters.
   */
  @Override
  public RequestFields fields() {
    if (Sensitives.encryptedIn(request.body()).isPresent()) {
      throw ApiError.bad("the key 'orrery:encrypted' is reserved");
    }
    Map<String, Value> fields = new LinkedHashMap<>(request.body().entries());
    fields.replaceAll(
        (name, value) -> value instanceof Value.Sensitive marked ? marked.clear() : value);
    return new RequestFields(new Value.Dict(fields));
  }

  @Override
  public Optional<RequestFields> uploadParameters() {
    return Optional.of(fields());
  }

  @Override
  public Optional<Path> upload(String part) throws IOException {
    if (request.archive().isEmpty()) {
      return Optional.empty();
    }
    Path file = newFile();
    try (InputStream content = request.archive().get().open();
        OutputStream out = Files.newOutputStream(file)) {
      content.transferTo(out);
    }
    return Optional.of(file);
  }

  @Override
  public Path newFile() {
    Path file = Uncheck.get(() -> Files.createTempFile("orrery-request-", ""));
    files.add(file);
    return file;
  }

  @Override
  public void close() {
    files.forEach(file -> FileUtils.deleteQuietly(file.toFile()));
  }
}
