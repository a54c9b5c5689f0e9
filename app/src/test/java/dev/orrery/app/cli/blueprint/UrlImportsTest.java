package dev.orrery.app.cli.blueprint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.app.fixture.AlsoThroughServer;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.WebServer;
import dev.orrery.testkit.Simulation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@AlsoThroughServer
class UrlImportsTest {
  private CliFixture cli;
  private WebServer web;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    cli = new CliFixture(folder);
    web = new WebServer();
  }

  @AfterEach
  void stop() {
    web.close();
  }

  private Path importing(String... locations) throws IOException {
    return cli.write(
        "shop/blueprint.yaml",
        """
        tosca_definitions_version: cloudify_dsl_1_3
        imports:
          - cloudify/types/types.yaml
          - %s
        node_templates: {idle: {type: cloudify.nodes.Root}}
        """
            .formatted(String.join("\n  - ", locations)));
  }

  private static String output(String name, String value) {
    return "outputs: {%s: {value: %s}}\n".formatted(name, value);
  }

  private static String withUser(String url) {
    return url.replace("//", "//ann:se--cret@");
  }

  private void settings(String text) throws IOException {
    Path file = cli.write("conf/own.conf", "orrery.imports {" + text + "}");
    cli.environment.put("ORRERY_CONFIG", file.toString());
  }

  private List<String> outputsOf(Path blueprint) {
    return cli.query("plan", blueprint).get("outputs").properties().stream()
        .map(entry -> entry.getKey())
        .toList();
  }

  private String refusalOf(String location) throws IOException {
    return cli.run("validate", importing(location)).exited(1).err();
  }

  @Test
  void relativeImportsCountFromWhereARedirectEnds() throws IOException {
    web.serve(
        "/v2/a.yaml", "imports: [sub/b.yaml, cloudify/types/types.yaml]\n" + output("a", "1"));
    web.serve("/v2/sub/b.yaml", "\ufeffimports: [../a.yaml]\r\n" + output("é", "2"));

    assertThat(outputsOf(importing(web.redirect("/latest.yaml", "v2/a.yaml"))))
        .containsExactly("a", "é");
    assertThat(web.requests).containsExactly("/latest.yaml", "/v2/a.yaml", "/v2/sub/b.yaml");
  }

  @Test
  void aDownloadedFileCannotImportALocalOne() throws IOException {
    Path local = cli.write("private.yaml", output("leak", "1"));
    settings("rewrite = [{from = \"plugin:\", to = mirror}]");

    assertThat(refusalOf(web.serve("/a.yaml", "imports: ['file://" + local + "']")))
        .contains(web.url("/a.yaml:1:11: error[forbidden-import]"));
    assertThat(refusalOf(web.serve("/b.yaml", "imports: ['" + local + "']"))).contains("404");
    assertThat(refusalOf(web.serve("/c.yaml", "imports: ['plugin:../../private.yaml']")))
        .contains("forbidden-import");
    assertThat(refusalOf(web.redirect("/d.yaml", "file://" + local))).contains("no http(s) URL");
  }

  @Test
  void failuresAreLocatedAndShowNoCredentials() throws IOException {
    assertThat(refusalOf(withUser(web.url("/absent.yaml?token=hush"))))
        .contains("blueprint.yaml:4:5: error[failed-download]", web.url("/absent.yaml:"), "404")
        .doesNotContain("cret", "hush");
    assertThat(refusalOf(withUser(web.serve("/bad.yaml", "- 1")) + "?token=hush"))
        .contains(web.url("/bad.yaml:1:1"))
        .doesNotContain("cret", "hush");
    assertThat(refusalOf("http://ann:cret#1@localhost:99999/a.yaml"))
        .contains("invalid-import")
        .doesNotContain("cret");
    assertThat(refusalOf(web.redirect("/loop", "/loop"))).contains("redirects more than 10 times");
    assertThat(refusalOf(web.serve("/big.yaml", "#".repeat((16 << 20) + 1))))
        .contains("larger than 16 MiB");
  }

  @Test
  void theTimeOutCoversHeadersAndBody() throws IOException {
    settings("timeout = 300ms");
    web.handle("/mute.yaml", exchange -> {});
    web.handle(
        "/stalled.yaml",
        exchange -> {
          exchange.sendResponseHeaders(200, 100);
          exchange.getResponseBody().write('#');
          exchange.getResponseBody().flush();
        });

    assertThat(refusalOf(web.url("/mute.yaml"))).contains("timed out after 0.3 s");
    assertThat(refusalOf(web.url("/stalled.yaml"))).contains("timed out after 0.3 s");
  }

  @Test
  void credentialsGoToTheirOwnServerOnly() throws IOException {
    try (WebServer other = new WebServer()) {
      web.redirect("/b.yaml", other.serve("/c.yaml", output("c", "1")));
      String url = web.redirect("/old.yaml", web.serve("/a.yaml", "imports: [b.yaml]"));

      assertThat(outputsOf(importing(withUser(url)))).containsExactly("c");
      assertThat(web.requests).hasSize(3).allMatch(each -> each.endsWith(" YW5uOnNlLS1jcmV0"));
      assertThat(other.requests).containsExactly("/c.yaml");
    }
  }

  @Test
  void aCommandAsksForAUrlOnce() throws IOException {
    String url = web.serve("/a.yaml", output("a", "1"));
    Path blueprint = importing(url, "again--" + url);

    cli.run("validate", blueprint, blueprint).succeeded();
    cli.run("simulate", blueprint, "--runs", 2).succeeded();
    cli.run("blueprints", "upload", blueprint).succeeded();
    Simulation simulation = Simulation.of(blueprint);
    simulation.execute("install");
    simulation.seed(1).execute("install");

    assertThat(web.requests).hasSize(4);
  }

  @Test
  void installKeepsItsDownloadsUntilTheBlueprintIsDeleted() throws IOException {
    web.serve("/b.yaml", output("b", "old"));
    Path blueprint = importing(withUser(web.serve("/a.yaml", "imports: [b.yaml]")));
    cli.run("install", blueprint).succeeded();
    web.serve("/b.yaml", output("b", "new"));

    assertThat(cli.query("install", blueprint).get("b").asText()).isEqualTo("old");
    Path outer =
        cli.write(
            "outer/blueprint.yaml",
            "tosca_definitions_version: cloudify_dsl_1_3\nimports: [s--blueprint:shop]");
    assertThat(cli.query("install", outer, "--offline").get("s--b").asText()).isEqualTo("old");
    assertThat(web.requests).hasSize(2);

    cli.run("deployments", "delete", "shop", "--force").succeeded();
    cli.run("blueprints", "delete", "shop").succeeded();
    assertThat(cli.query("install", blueprint).get("b").asText()).isEqualTo("new");
  }

  @Test
  void theLibraryOfflineAndBatchesAskNothing() throws IOException {
    cli.run("validate", importing(web.url("/spec/cloudify/6.4.0/types.yaml"))).succeeded();
    Path blueprint = importing(web.serve("/a.yaml", output("a", "1")));

    assertThat(cli.run("--offline", "install", blueprint).exited(1).err())
        .contains("offline-import");
    cli.input = "{\"blueprint\": \"" + blueprint + "\"}";
    assertThat(cli.run("plan", "--batch").out()).contains("offline-import");
    settings("offline = true");
    assertThat(cli.run("graph", blueprint).exited(1).err()).contains("offline-import");
    assertThat(web.requests).isEmpty();
  }

  @Test
  void theLongestRuleLeadsToAUrlAFolderOrAFileBeforeTheLibrary() throws IOException {
    web.serve("/mirror/a.yaml", "imports: [b.yaml]");
    web.serve("/mirror/b.yaml", output("url", "1"));
    cli.write("conf/my types/cloudify/6.4.0/types.yaml", output("folder", "1"));
    cli.write("conf/plugins/one/plugin.yaml", output("plugin", "1"));
    cli.write("conf/two.yaml", output("file", "1"));
    settings(
        """
        rewrite = [
          {from = "%1$s", to = "%1$smirror/"}
          {from = "%1$sspec/", to = "my types"}
          {from = "plugin:", to = plugins}
          {from = "plugin:two", to = two.yaml}
        ]
        """
            .formatted(web.url("/")));

    Path blueprint =
        importing(
            web.url("/a.yaml"),
            web.url("/spec/cloudify/6.4.0/types.yaml"),
            "plugin:one?version= >=1.2",
            "plugin:two");

    assertThat(outputsOf(blueprint)).containsExactly("folder", "plugin", "file", "url");
    assertThat(refusalOf("plugin:twofold")).contains("plugins/twofold/plugin.yaml", "rewrite rule");
    settings("rewrite = [{from = a, too = b}]");
    assertThat(refusalOf("a")).contains("own.conf", "a rule has a 'from' and a 'to'");
  }

  @Test
  void aServerIsAskedThroughTheProxy() {
    cli.environment.put("http_proxy", web.url(""));

    cli.runExactly(List.of("deployments", "list", "--server", "http://my_server.invalid"));

    assertThat(web.requests).isNotEmpty();
  }

  @Test
  @Tag("own-folder")
  void theSettingsAuthorityHoldsForImportsAndScripts() throws Exception {
    try (WebServer secure = WebServer.secure()) {
      String script = withUser(secure.serve("/my script.sh", "#!/bin/sh\necho fetched"));
      String node =
          "node_templates: {n: {type: cloudify.nodes.Root, interfaces: {cloudify.interfaces.lifecycle: {create: '%s'}}}}";
      String types = secure.serve("/types.yaml", node.formatted(script));
      assertThat(refusalOf(types)).contains("is not trusted", "orrery.imports.ca-file");

      settings("ca-file = \"%s\"".formatted(WebServer.AUTHORITY));
      cli.run("install", importing(types), "--task-retries", "0").succeeded();

      assertThat(secure.requests).contains("/my script.sh Basic YW5uOnNlLS1jcmV0");
    }
  }
}
