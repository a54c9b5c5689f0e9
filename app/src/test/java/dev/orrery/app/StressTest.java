package dev.orrery.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Scripts that misbehave in bulk. */
class StressTest {
  private Desk desk;

  @BeforeEach
  void setUp(@TempDir Path folder) {
    desk = new Desk(folder);
  }

  private List<String> messagesAfterInstalling(String file, String script) throws IOException {
    desk.write("heavy/" + file, script + "\n");
    Path blueprint =
        desk.write(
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
    desk.run("install", blueprint, "-d", "heavy").succeeded();
    desk.run("audit", "verify", "heavy").succeeded();
    return desk.query("events", "list", "-d", "heavy").findValuesAsText("message");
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
    Tools.assumeInstalled("python3");

    messagesAfterInstalling(
        "create.py",
        "from cloudify import ctx\nctx.instance.runtime_properties['big'] = 'x' * 10_000_000");

    assertThat(desk.propertiesOf("heavy", "it").get("big").asText().length()).isEqualTo(10_000_000);
  }
}
