package dev.orrery.app.plugins.script;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.RequiredTools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Scripts that misbehave in bulk. */
class StressTest {
  private CliFixture cli;

  @BeforeEach
  void setUp(@TempDir Path folder) {
    cli = new CliFixture(folder);
  }

  private List<String> messagesAfterInstalling(String file, String script) throws IOException {
    cli.write("heavy/" + file, script + "\n");
    Path blueprint =
        cli.write(
            "heavy/blueprint.yaml",
            """
            tosca_definitions_version: cloudify_dsl_1_5
            imports: [cloudify/types/types.yaml]
            node_templates:
              it:
                type: cloudify.nodes.Root
                interfaces: {cloudify.interfaces.lifecycle: {create: %s}}
            """
                .formatted(file));
    cli.run("install", blueprint, "-d", "heavy").succeeded();
    cli.run("audit", "verify", "heavy").succeeded();
    return cli.query("events", "list", "-d", "heavy").findValuesAsText("message");
  }

  @Test
  void aGigabyteWithNoLineBreakIsCutAndWhatFollowsIsKept() throws IOException {
    List<String> messages =
        messagesAfterInstalling(
            "create.sh", "head -c 1000000000 /dev/zero | tr '\\0' x; echo; echo after");

    assertThat(messages).contains("after").allMatch(each -> each.length() < 20_000);
  }

  @Test
  void bytesThatAreNotUtf8AreReplacedAndTheRestOfTheLineIsKept() throws IOException {
    assertThat(messagesAfterInstalling("create.sh", "printf 'a\\377\\000b\\n'"))
        .contains("a\uFFFD\0b");
  }

  @Test
  void aRuntimePropertyOfTenMegabytesIsStoredWhole() throws Exception {
    RequiredTools.assumeInstalled("python3");

    messagesAfterInstalling(
        "create.py",
        "from cloudify import ctx\nctx.instance.runtime_properties['big'] = 'x' * 10_000_000");

    assertThat(cli.propertiesOf("heavy", "it").get("big").asText().length()).isEqualTo(10_000_000);
  }
}
