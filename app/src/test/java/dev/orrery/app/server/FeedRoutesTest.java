package dev.orrery.app.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.support.Futures;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FeedRoutesTest extends WithServer {
  private static final String FEED = "/orrery/v1/feed";

  private static List<JsonNode> untilPurge(ApiClient reader) throws Exception {
    HttpResponse<Stream<String>> response =
        ApiClient.HTTP.send(reader.to(FEED).build(), HttpResponse.BodyHandlers.ofLines());
    List<JsonNode> events = new ArrayList<>();
    try (Stream<String> body = response.body()) {
      Iterator<String> lines = body.filter(line -> line.startsWith("data: ")).iterator();
      do {
        events.add(new ObjectMapper().readTree(lines.next().substring("data: ".length())));
      } while (!events.get(events.size() - 1).get("kind").asText().equals("deployment-purged"));
    }
    return events;
  }

  @Test
  void theStreamGoesOnFromAPositionAndOnlyAdminsGetActs() throws Exception {
    ApiClient viewer = server.as(Role.VIEWER);
    ShopBlueprint.deploy(client, "dep", gate);
    String install = client.run("dep", "install");
    ShopBlueprint.deploy(client, "old", gate);
    Futures.await(server.engine.deployments().delete("old", false, "bob"));
    Futures.await(server.engine.deployments().purge("old", "ada"));

    List<JsonNode> all = untilPurge(client);
    List<JsonNode> seen = untilPurge(viewer);

    assertThat(all.get(all.size() - 1).at("/act/requested_by").asText()).isEqualTo("ada");
    assertThat(seen).allMatch(event -> event.get("act").isNull()).hasSizeLessThan(all.size());
    assertThat(seen.get(seen.size() - 1).toString()).contains("old").doesNotContain("ada");
    assertThat(seen)
        .filteredOn(event -> event.get("kind").asText().equals("execution-ended"))
        .extracting(
            event -> event.get("execution_id").asText() + " " + event.get("status").asText())
        .containsExactly(install + " terminated");
    assertThat(untilPurge(viewer.with("Last-Event-ID", seen.get(9).get("position").asText())))
        .isEqualTo(seen.subList(10, seen.size()));
    String calls = "POST /orrery/v1/calls/";
    assertThat(viewer.send(calls + "feed/page-1", "{'arguments': [0]}").is(200))
        .hasSameSizeAs(seen);
    viewer.send(calls + "store/readStream-2", "{'arguments': ['@tenant', 0]}").is(403);
    long beyond = viewer.get(FEED + "/position").get("position").asLong() + 1;
    assertThat(viewer.send("GET " + FEED + "?after=" + beyond).is(409).toString())
        .contains("restore");
  }
}
