package dev.orrery.app.cli.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.app.fixture.AlsoThroughServer;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.CommandResult;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@AlsoThroughServer
class LabelsAndLinksTest {
  private static final String NODE =
      """
      tosca_definitions_version: cloudify_dsl_1_5
      imports: [cloudify/types/types.yaml]
      node_templates:
        app: {type: cloudify.nodes.Root}
      """;

  @TempDir Path folder;

  @Test
  void labelsAreGivenAddedAndDeleted() throws IOException {
    CliFixture cli = new CliFixture(folder);
    Path file = cli.write("shop/b.yaml", NODE + "deployment_settings: {default_groups: [all]}");

    CommandResult install =
        cli.run("install", file, "--labels", "Team:blue, url:http://a\\,b", "--display-name=Café");
    cli.run("deployments", "labels", "add", "team:red,zone:west", "shop").succeeded();
    cli.run("deployments", "labels", "delete", "TEAM", "shop").succeeded();

    assertThat(install.succeeded().err()).contains("default_groups has no effect");
    assertThat(cli.query("deployments", "labels", "list", "shop").findValuesAsText("value"))
        .containsExactly("http://a,b", "west");
    assertThat(cli.query("deployments", "get", "shop").get("display_name").asText())
        .isEqualTo("Café");
    assertThat(cli.run("deployments", "labels", "delete", "zone:east", "shop").err())
        .contains("has no label 'zone:east'");
    assertThat(cli.run("deployments", "create", "x", "-b", "shop", "--labels", "bare").status())
        .isEqualTo(2);
  }

  @Test
  void linksAreShownAndWhatCannotBeReadIsNamed() throws IOException {
    CliFixture cli = new CliFixture(folder);
    String outputs =
        """
        outputs:
          port: {value: {get_capability: [db, port]}}
          gone: {value: {get_capability: [gone, port]}}
          all: {value: {get_group_capability: [all, port]}}
        """;
    cli.run("install", cli.write("db/b.yaml", NODE + "capabilities: {port: {value: 5432}}"))
        .succeeded();

    CommandResult install = cli.run("install", cli.write("web/b.yaml", NODE + outputs));

    assertThat(install.out()).contains("5432");
    assertThat(install.err())
        .contains("there is no deployment 'gone'", "deployment groups are not supported");
    assertThat(cli.query("deployments", "get", "db").get("used_by")).hasToString("[\"web\"]");
    assertThat(cli.query("graph", "-d", "web").get("deployments").findValuesAsText("state"))
        .containsExactly("started", "started", "missing");
    assertThat(cli.run("graph", "-d", "db").out())
        .contains("\"deployment web\" -> \"deployment db\" [style=dashed, label=\"function\"]")
        .doesNotContain("gone");
    assertThat(cli.run("graph", "-d", "db", "--format", "mermaid").out())
        .contains("d1 -.->|\"function\"| d0");
  }
}
