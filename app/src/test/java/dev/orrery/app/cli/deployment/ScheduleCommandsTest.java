package dev.orrery.app.cli.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.app.fixture.AlsoThroughServer;
import dev.orrery.app.fixture.CliFixture;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@AlsoThroughServer
class ScheduleCommandsTest {
  @Test
  void aScheduleIsMadeSwitchedAndPurgedWithItsDeployment(@TempDir Path folder) throws Exception {
    CliFixture cli = new CliFixture(folder);
    cli.query("install", cli.blueprint("shop"), cli.work());

    JsonNode made =
        cli.query(
            "deployments",
            "schedule",
            "create",
            "shop",
            "heal",
            "-s",
            "2098-01-01 03:00",
            "--tz",
            "Asia/Tokyo",
            "-r",
            "1 week",
            "--weekdays",
            "mo",
            "-p",
            "check_status=false");
    assertThat(made.get("next_occurrence").asText()).isEqualTo("2098-01-05T18:00:00.000Z");
    assertThat(made.get("timezone").asText()).isEqualTo("Asia/Tokyo");
    assertThat(made.at("/rule/recurrence").asText()).isEqualTo("1 week");
    assertThat(made.at("/parameters/check_status").isBoolean()).isTrue();
    assertThat(cli.run("deployments", "schedule", "create", "shop", "heal").exited(1).err())
        .contains("has a schedule 'heal' already");
    cli.query("deployments", "schedule", "disable", "shop", "heal");
    assertThat(cli.query("deployments", "schedule", "list", "shop").findValuesAsText("enabled"))
        .containsExactly("false");

    assertThat(cli.run("deployments", "purge", "shop").exited(1).err())
        .contains("must be deleted first");
    cli.query("deployments", "delete", "shop", "--force");
    cli.query("deployments", "purge", "shop");
    assertThat(cli.query("deployments", "schedule", "list")).isEmpty();
    assertThat(cli.run("audit", "shop").exited(1).err()).contains("there is no deployment 'shop'");
  }
}
