package dev.orrery.app.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import com.typesafe.config.ConfigFactory;
import dev.orrery.server.http.ServerSettings;
import dev.orrery.server.http.ServerTls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ServerConfinementTest extends WithServer {
  private static final String NODE =
      "node_templates: {a: {type: cloudify.nodes.Root, interfaces: {cloudify.interfaces.lifecycle: {create: %s}}}}";

  private final List<String> asked = new CopyOnWriteArrayList<>();
  private HttpServer web;
  private String site;

  @BeforeEach
  void serveFiles() throws IOException {
    web = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    web.createContext(
        "/",
        exchange -> {
          String path = exchange.getRequestURI().getPath();
          asked.add(path);
          byte[] body =
              path.endsWith(".zip")
                  ? ShopBlueprint.archive("")
                  : path.endsWith(".sh") ? "#!/bin/sh\n".getBytes(UTF_8) : "{}".getBytes(UTF_8);
          exchange.getResponseHeaders().add("Location", path.replace("/open/away", "/closed/"));
          exchange.sendResponseHeaders(path.contains("away") ? 302 : 200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    web.start();
    site = "http://127.0.0.1:" + web.getAddress().getPort();
  }

  @AfterEach
  void stopServingFiles() {
    web.stop(0);
  }

  private ApiClient.Reply importing(String location) {
    return client.upload(
        "bp/validate",
        ApiClient.zip(
            "blueprint.yaml",
            ShopBlueprint.HEAD.formatted(", '" + location + "'")
                + "node_templates: {a: {type: cloudify.nodes.Root}}",
            "in/a.yaml",
            "{}"),
        "{}");
  }

  private String errorOfInstalling(String id, String create) throws InterruptedException {
    client
        .upload(
            id,
            ApiClient.zip(
                "blueprint.yaml", ShopBlueprint.HEAD.formatted("") + NODE.formatted(create)),
            "{}")
        .is(201);
    client.send("PUT deployments/" + id, "{'blueprint_id': '%s'}".formatted(id)).is(201);
    return client.ended(client.start(id, "install")).get("error").asText();
  }

  @Test
  void nothingOutsideTheArchiveIsReadOrEvenFoundToExist() throws Exception {
    Path outside = Files.writeString(folder.resolve("outside.yaml"), "#!/bin/sh\n");
    String upward = "../".repeat(30) + outside;

    importing("in/../in/a.yaml").is(204);
    for (String location :
        List.of(outside.toString(), "file://" + outside, upward, outside + ".absent")) {
      assertThat(importing(location).refused(400, "invalid_blueprint_error"))
          .contains("outside the blueprint's archive");
    }
    assertThat(
            client
                .upload(
                    "bp",
                    ApiClient.zip(
                        "blueprint.yaml",
                        ShopBlueprint.HEAD.formatted("") + NODE.formatted(upward)),
                    "{}")
                .text())
        .contains("neither a file");
    assertThat(
            errorOfInstalling(
                "bp",
                "{implementation: script.script_runner.tasks.run, executor: central_deployment_agent, inputs: {script_path: "
                    + outside
                    + "}}"))
        .contains("has no file");
  }

  @Test
  void urlsAreFetchedOnlyFromTheAllowedPrefixes() throws Exception {
    assertThat(importing(site + "/open/a.yaml").text()).contains("allowed-urls");
    assertThat(asked).isEmpty();

    restart("orrery.imports.allowed-urls = [\"%s/open/\"]".formatted(site));
    importing(site + "/open/a.yaml").is(204);
    client
        .upload("zip", new byte[0], "{'blueprint_archive_url': '%s/open/a.zip'}".formatted(site))
        .is(201);
    assertThat(errorOfInstalling("good", "'" + site + "/open/a.sh'")).isEmpty();
    for (String path :
        List.of(
            "/closed/a",
            "/open/../closed/a",
            "/open/%2e%2e/closed/a",
            "/open/awaya",
            "/opener/a")) {
      assertThat(importing(site + path + ".yaml").text()).contains("allowed-urls");
      assertThat(
              client
                  .upload(
                      "bp",
                      new byte[0],
                      "{'blueprint_archive_url': '%s'}".formatted(site + path + ".zip"))
                  .text())
          .contains("allowed-urls");
      assertThat(
              errorOfInstalling("bad" + asked.size() + path.length(), "'" + site + path + ".sh'"))
          .contains("allowed-urls");
    }
    assertThat(asked).allMatch(path -> path.startsWith("/open/a"));
  }

  @Test
  void beyondLoopbackItNeedsTlsOrLeaveToGoWithout() {
    assertThatThrownBy(
            () -> ServerSettings.of(ConfigFactory.parseString("orrery.server.host = 0.0.0.0")))
        .hasMessageContaining("allow-plain-http");
    assertThat(
            ServerSettings.of(
                    ConfigFactory.parseString(
                        "orrery.server { host = 0.0.0.0, allow-plain-http = true }"))
                .tls())
        .isEmpty();
  }

  @Test
  void tlsComesFromPemFiles() throws Exception {
    Path pems = Path.of("../dsl/src/test/resources/pem");
    Path all = Files.createFile(folder.resolve("all.pem"));
    for (String name : List.of("issuer.crt", "rsa.key", "rsa.crt")) {
      Files.write(all, Files.readAllBytes(pems.resolve(name)), StandardOpenOption.APPEND);
    }
    String settings = "orrery.server.tls { certificate = \"%s\", key = \"%s\" }";

    assertThatThrownBy(
            () ->
                ServerSettings.of(
                    ConfigFactory.parseString(settings.formatted(all, pems.resolve("ec.key")))))
        .hasMessageContaining("ec.key fits no certificate");
    restart(settings.formatted(all, all));
    HttpClient trusting =
        HttpClient.newBuilder()
            .sslContext(ServerTls.trusting(pems.resolve("root.crt")).context())
            .build();
    assertThat(server.address()).hasScheme("https");
    assertThat(
            trusting.send(client.to("status").build(), HttpResponse.BodyHandlers.ofString()).body())
        .contains("OK");
  }
}
