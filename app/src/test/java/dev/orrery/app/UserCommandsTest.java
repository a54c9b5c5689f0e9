package dev.orrery.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@BothWays
class UserCommandsTest {
  @Test
  void usersAreMadeListedAndDeleted(@TempDir Path folder) {
    Desk desk = new Desk(folder);

    assertThat(desk.query("users", "create", "ann", "--role", "operator").get("password").asText())
        .hasSize(24);
    assertThat(desk.query("users", "list").findValuesAsText("username")).contains("ann");
    desk.query("users", "delete", "ann");
    assertThat(desk.run("users", "set-password", "ann").exited(1).err()).contains("no user 'ann'");
  }
}
