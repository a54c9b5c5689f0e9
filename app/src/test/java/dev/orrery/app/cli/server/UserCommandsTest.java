package dev.orrery.app.cli.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.app.fixture.AlsoThroughServer;
import dev.orrery.app.fixture.CliFixture;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@AlsoThroughServer
class UserCommandsTest {
  @Test
  void usersAreMadeListedAndDeleted(@TempDir Path folder) {
    CliFixture cli = new CliFixture(folder);

    assertThat(cli.query("users", "create", "ann", "--role", "operator").get("password").asText())
        .hasSize(24);
    assertThat(cli.query("users", "list").findValuesAsText("username")).contains("ann");
    cli.query("users", "delete", "ann");
    assertThat(cli.run("users", "set-password", "ann").exited(1).err()).contains("no user 'ann'");
  }
}
