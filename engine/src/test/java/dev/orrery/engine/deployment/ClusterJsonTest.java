package dev.orrery.engine.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.Activity;
import dev.orrery.api.LogLevel;
import dev.orrery.api.Refusal;
import dev.orrery.engine.store.journal.StoredJson;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ClusterJsonTest {
  @Test
  void aRefusalKeepsItsCodeOrItsLackOfOneInTheJsonBetweenNodes() {
    for (Refusal sent :
        List.of(
            new Refusal(Refusal.Code.UNKNOWN_WORKFLOW, "no"),
            new Refusal(Refusal.Reason.BUSY, "no"))) {
      byte[] json = StoredJson.write(DeploymentDecision.refuse(sent).reply());

      assertThat(StoredJson.read(json, DeploymentReply.Refused.class))
          .isEqualTo(new DeploymentReply.Refused(sent.reason(), sent.code(), "no"));
    }
  }

  @Test
  void anActivityKeepsItsErrorInTheJsonBetweenNodes() {
    Activity sent =
        new Activity(
            Instant.EPOCH,
            "execution-ended",
            LogLevel.ERROR,
            "shop",
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            "install failed: no",
            Optional.of("no"));

    assertThat(StoredJson.read(StoredJson.write(sent), Activity.class)).isEqualTo(sent);
  }
}
