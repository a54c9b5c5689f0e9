package dev.orrery.app.plugins.openstack;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.StreamSupport;

/** A project of the test cloud, seen with no help from the plugin. Its user has the same name. */
final class CloudProject {
  final String name;
  final String id;
  private final TestCloud cloud;
  private final String token;

  CloudProject(TestCloud cloud, String name) throws IOException, InterruptedException {
    this.cloud = cloud;
    this.name = name;
    String login =
        """
        {"auth": {"scope": {"project": {"name": "%1$s", "domain": {"id": "default"}}},
          "identity": {"methods": ["password"], "password":
            {"user": {"name": "%1$s", "domain": {"id": "default"}, "password": "%2$s"}}}}}
        """
            .formatted(name, cloud.password);
    FaultProxy.Answer answer =
        exchange("POST", cloud.url(TestCloud.Api.KEYSTONE) + "/v3/auth/tokens", login, "none");
    token = answer.headers().get("X-Subject-Token");
    id = TestCloud.JSON.readTree(answer.body()).at("/token/project/id").asText();
  }

  /** As a blueprint's {@code openstack_config}. */
  Map<String, String> account(String keystone) {
    return new HashMap<>(
        Map.of(
            "auth_url",
            keystone,
            "username",
            name,
            "password",
            cloud.password,
            "project_name",
            name));
  }

  JsonNode get(TestCloud.Api api, String path) throws IOException, InterruptedException {
    return send("GET", api, path, null);
  }

  JsonNode post(TestCloud.Api api, String path, Object body)
      throws IOException, InterruptedException {
    return send("POST", api, path, body);
  }

  JsonNode send(String method, TestCloud.Api api, String path, Object body)
      throws IOException, InterruptedException {
    String url = cloud.url(api) + api.root + (api == TestCloud.Api.CINDER ? "/" + id : "") + path;
    return TestCloud.JSON.readTree(
        exchange(method, url, body == null ? "" : TestCloud.JSON.writeValueAsString(body), token)
            .body());
  }

  private static FaultProxy.Answer exchange(String method, String url, String body, String token)
      throws IOException, InterruptedException {
    FaultProxy.Answer answer =
        TestCloud.send(
            HttpRequest.newBuilder(URI.create(url))
                .headers(
                    "Content-Type",
                    "application/json",
                    "X-Auth-Token",
                    token,
                    "X-OpenStack-Nova-API-Version",
                    "2.60")
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .build());
    assertThat(answer.status()).as("%s %s: %s", method, url, answer.body()).isLessThan(300);
    return answer;
  }

  /** Its resources of one kind, less what Neutron makes unasked. */
  List<JsonNode> all(String kind) throws IOException, InterruptedException {
    JsonNode page =
        switch (kind) {
          case "servers" -> get(TestCloud.Api.NOVA, "/servers/detail");
          case "keypairs" -> get(TestCloud.Api.NOVA, "/os-keypairs");
          case "volumes" -> get(TestCloud.Api.CINDER, "/volumes/detail");
          case "images" -> get(TestCloud.Api.GLANCE, "/images?owner=" + id);
          default -> get(TestCloud.Api.NEUTRON, "/" + kind.replace('_', '-') + "?project_id=" + id);
        };
    return StreamSupport.stream(page.get(kind).spliterator(), false)
        .filter(each -> !each.path("name").asText().equals("default"))
        .filter(
            each ->
                !each.path("device_owner")
                    .asText()
                    .matches("network:(dhcp|floatingip|router_gateway)"))
        .toList();
  }

  JsonNode only(String kind) throws IOException, InterruptedException {
    assertThat(all(kind)).as(kind).hasSize(1);
    return all(kind).get(0);
  }

  /** How many it has of each kind that it has any of, as {@code 1 networks, 2 ports}. */
  String inventory() throws IOException, InterruptedException {
    StringJoiner counts = new StringJoiner(", ");
    for (String kind :
        List.of(
            "networks",
            "subnets",
            "routers",
            "ports",
            "security_groups",
            "floatingips",
            "keypairs",
            "images",
            "volumes",
            "servers")) {
      int count = all(kind).size();
      if (count > 0) {
        counts.add(count + " " + kind);
      }
    }
    return counts.toString();
  }
}
