package dev.orrery.app.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.orrery.app.fixture.OrreryProcess;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.function.Uncheck;

/** Sends requests as Cloudify's clients do. In JSON, single quotes stand for double ones. */
public record ApiClient(URI address, Map<String, String> headers) {
  static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** An answer. */
  public record Reply(int status, HttpHeaders headers, String text) {
    /** Each call has one exact status. */
    public JsonNode is(int expected) {
      assertThat(status).as(text).isEqualTo(expected);
      return Uncheck.get(() -> new ObjectMapper().readTree(text));
    }

    /** Its message. */
    String refused(int expected, String code) {
      JsonNode error = is(expected);
      assertThat(error.get("error_code").asText()).as(text).isEqualTo(code);
      assertThat(error.get("server_traceback").isNull()).isTrue();
      return error.get("message").asText();
    }
  }

  public static ApiClient basic(URI address, String user, String password) {
    return new ApiClient(
        address,
        Map.of(
            "Authorization",
            "Basic "
                + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8))));
  }

  ApiClient with(String header, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(header, value);
    return new ApiClient(address, more);
  }

  /** A path that begins with no slash is Cloudify's. */
  HttpRequest.Builder to(String path) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(
            URI.create(
                address.toString().replaceFirst("/$", "")
                    + (path.startsWith("/") ? path : "/api/v3.1/" + path)));
    headers.forEach(request::header);
    return request;
  }

  Reply send(String line, String contentType, byte[] body) {
    String[] parts = line.split(" ", 2);
    HttpRequest request =
        to(parts[1])
            .header("Content-Type", contentType)
            .method(parts[0], HttpRequest.BodyPublishers.ofByteArray(body))
            .build();
    HttpResponse<String> response =
        HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString(ISO_8859_1)).join();
    return new Reply(response.statusCode(), response.headers(), response.body());
  }

  public Reply send(String line, String json) {
    return send(line, "application/json", json.replace('\'', '"').getBytes(UTF_8));
  }

  public Reply send(String line) {
    return send(line, "");
  }

  public JsonNode get(String path) {
    return send("GET " + path).is(200);
  }

  /** One field of each item of a list. */
  List<String> list(String path, String field) {
    return fieldOf(get(path), field);
  }

  static List<String> fieldOf(JsonNode list, String field) {
    return list.get("items").valueStream().map(item -> item.get(field).asText()).toList();
  }

  Reply upload(String path, byte[] archive, String parameters) {
    ByteArrayOutputStream form = new ByteArrayOutputStream();
    form.writeBytes(
        ("--cut\r\nContent-Disposition: form-data; name=\"params\"\r\n\r\n"
                + parameters.replace('\'', '"')
                + "\r\n--cut\r\nContent-Disposition: form-data; name=\"blueprint_archive\"; filename=\"filename\"\r\nContent-Type: text/plain\r\n\r\n")
            .getBytes(UTF_8));
    form.writeBytes(archive);
    form.writeBytes("\r\n--cut--\r\n".getBytes(UTF_8));
    return send("PUT blueprints/" + path, "multipart/form-data; boundary=cut", form.toByteArray());
  }

  /** A zip of names and texts, in turn, under one top folder. */
  static byte[] zip(String... files) {
    ByteArrayOutputStream archive = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(archive)) {
      for (int i = 0; i < files.length; i += 2) {
        zip.putNextEntry(new ZipEntry("top/" + files[i]));
        zip.write(files[i + 1].getBytes(UTF_8));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return archive.toByteArray();
  }

  String start(String deployment, String workflow) {
    return send(
            "POST executions",
            "{'deployment_id': '%s', 'workflow_id': '%s', 'parameters': null, 'force': 'false', 'id': null}"
                .formatted(deployment, workflow))
        .is(201)
        .get("id")
        .asText();
  }

  /** Asks until it has ended. */
  JsonNode ended(String executionId) throws InterruptedException {
    OrreryProcess.await(() -> !get("executions/" + executionId).get("ended_at").isNull());
    return get("executions/" + executionId);
  }

  String run(String deployment, String workflow) throws InterruptedException {
    JsonNode ended = ended(start(deployment, workflow));
    assertThat(ended.get("status_display").asText()).as(ended.toString()).isEqualTo("completed");
    assertThat(ended.get("error").asText()).isEmpty();
    return ended.get("id").asText();
  }
}
