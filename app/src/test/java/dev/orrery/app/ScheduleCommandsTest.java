package dev.orrery.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@BothWays
class ScheduleCommandsTest {
  @Test
  void aScheduleIsMadeSwitchedAndPurgedWithItsDeployment(@TempDir Path folder) throws Exception {
    Desk desk = new Desk(folder);
    desk.query("install", desk.blueprint("shop"), desk.work());

    JsonNode made =
        desk.query(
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
    assertThat(desk.run("deployments", "schedule", "create", "shop", "heal").exited(1).err())
        .contains("has a schedule 'heal' already");
    desk.query("deployments", "schedule", "disable", "shop", "heal");
    assertThat(desk.query("deployments", "schedule", "list", "shop").findValuesAsText("enabled"))
        .containsExactly("false");

    assertThat(desk.run("deployments", "purge", "shop").exited(1).err())
        .contains("must be deleted first");
    desk.query("deployments", "delete", "shop", "--force");
    desk.query("deployments", "purge", "shop");
    assertThat(desk.query("deployments", "schedule", "list")).isEmpty();
    assertThat(desk.run("audit", "shop").exited(1).err()).contains("there is no deployment 'shop'");
  }
}
