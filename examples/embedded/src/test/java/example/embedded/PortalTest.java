package example.embedded;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.orrery.server.api.PlatformUser;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PortalTest {
  private static final String EXECUTIONS = "/platform/orrery/api/v3.1/executions";
  private static final String DRAIN =
      "{\"deployment_id\": \"acme\", \"workflow_id\": \"drain_in_turn\"}";
  private static final Map<String, PlatformUser> SESSIONS =
      Map.of(
          "s1", new PlatformUser("ann", PlatformUser.Role.OPERATOR),
          "s2", new PlatformUser("bob", PlatformUser.Role.VIEWER));

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @Test
  void thePlatformsUsersWorkOnItsEngine(@TempDir Path data) {
    try (Platform platform = new Platform(data);
        Portal portal = new Portal(platform, SESSIONS, 0)) {
      platform.provision("acme").toCompletableFuture().join();

      assertEquals("The portal", send(to(portal, "/", "none")).body());
      assertEquals(
          200, send(to(portal, "/platform/orrery/console/lit-html.js", "none")).statusCode());
      assertEquals(401, send(to(portal, EXECUTIONS, "none")).statusCode());
      assertEquals(200, send(to(portal, EXECUTIONS, "s2")).statusCode());
      assertEquals(403, send(drain(portal, "s2")).statusCode());
      String started = send(drain(portal, "s1")).body();
      assertTrue(started.matches("(?s).*\"created_by\": ?\"ann\".*"), started);
    }
  }

  /** As the console asks for it. */
  private static HttpRequest.Builder drain(Portal portal, String session) {
    return to(portal, EXECUTIONS, session)
        .header("X-Orrery-Console", "1")
        .POST(HttpRequest.BodyPublishers.ofString(DRAIN));
  }

  private static HttpRequest.Builder to(Portal portal, String path, String session) {
    return HttpRequest.newBuilder(portal.address().resolve(path))
        .header("Cookie", "session=" + session);
  }

  private HttpResponse<String> send(HttpRequest.Builder request) {
    return http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
  }
}
