package dev.orrery.app.plugins.openstack;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.orrery.app.fixture.ExternalData;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;

/** The OpenStack of the outside folder, on loopback. One serves all the tests of a JVM. */
final class TestCloud {

  enum Api {
    KEYSTONE(0, "/v3"),
    GLANCE(1, "/v2"),
    PLACEMENT(2, ""),
    NOVA(3, "/v2.1"),
    NEUTRON(4, "/v2.0"),
    CINDER(5, "/v3");

    final String root;

    final int portOffset;

    Api(int portOffset, String root) {
      this.portOffset = portOffset;
      this.root = root;
    }
  }

  static final ObjectMapper JSON = new ObjectMapper();
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static TestCloud running;

  final String password;
  final int firstPort;

  private TestCloud() throws IOException, InterruptedException {
    String program = ExternalData.folder().resolve("openstack/cloud").toString();
    Path folder = Files.createTempDirectory("cloud");
    firstPort = freePorts();
    ExternalData.run("env", "CLOUD_PORT=" + firstPort, program, "up", folder.toString());
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                new FutureTask<>(
                    () ->
                        ExternalData.run(
                            "sh",
                            "-c",
                            "\"$0\" down \"$1\" && rm -r \"$1\"",
                            program,
                            folder.toString()))));
    password =
        ExternalData.run(program, "env", folder.toString())
            .replaceFirst("(?s).*OS_PASSWORD=(\\w+).*", "$1");
  }

  static synchronized TestCloud get() throws IOException, InterruptedException {
    if (running == null) {
      running = new TestCloud();
    }
    return running;
  }

  /** Below the range that the system gives to clients. */
  private static int freePorts() {
    return new Random()
        .ints(20_000, 30_000)
        .filter(
            first ->
                IntStream.range(first, first + Api.values().length).allMatch(TestCloud::isFree))
        .findFirst()
        .orElseThrow();
  }

  private static boolean isFree(int port) {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.isBound();
    } catch (IOException taken) {
      return false;
    }
  }

  /** Keystone gives "204 No Content" a length, which the JDK takes for an error. */
  static FaultProxy.Answer send(HttpRequest request) throws IOException, InterruptedException {
    try {
      HttpResponse<String> answer = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
      return new FaultProxy.Answer(
          answer.statusCode(),
          answer
              .headers()
              .firstValue("X-Subject-Token")
              .map(token -> Map.of("X-Subject-Token", token))
              .orElse(Map.of()),
          answer.body());
    } catch (IOException e) {
      if (String.valueOf(e.getMessage()).endsWith("with 204 response")) {
        return new FaultProxy.Answer(204, Map.of(), "");
      }
      throw e;
    }
  }

  String url(Api api) {
    return "http://127.0.0.1:" + (firstPort + api.portOffset);
  }

  /** A new, empty project, with a user of its own. */
  CloudProject newTenant(String role) throws IOException, InterruptedException {
    CloudProject admin = admin();
    String name = "test-" + UUID.randomUUID();
    String project =
        admin
            .post(Api.KEYSTONE, "/projects", Map.of("project", Map.of("name", name)))
            .at("/project/id")
            .asText();
    String user =
        admin
            .post(
                Api.KEYSTONE, "/users", Map.of("user", Map.of("name", name, "password", password)))
            .at("/user/id")
            .asText();
    String roleId = admin.get(Api.KEYSTONE, "/roles?name=" + role).at("/roles/0/id").asText();
    admin.send(
        "PUT",
        Api.KEYSTONE,
        "/projects/%s/users/%s/roles/%s".formatted(project, user, roleId),
        Map.of());
    return new CloudProject(this, name);
  }

  CloudProject admin() throws IOException, InterruptedException {
    return new CloudProject(this, "admin");
  }
}
