package dev.orrery.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.Activity;
import dev.orrery.api.Arguments;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.InstanceState;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.Orrery;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.persistence.api.Storages;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LongLifeTest {
  private static final String ID = "old";
  private static final String BLUEPRINT =
      """
      tosca_definitions_version: cloudify_dsl_1_3
      imports: [cloudify/types/types.yaml]
      node_templates:
        member: {type: cloudify.nodes.Root, instances: {deploy: 500}}
      """;

  @TempDir Path folder;

  /** Events that cannot be read show who reads them. */
  @Test
  void onlyAnAuditReadsTheEventsBeforeASnapshot() throws Exception {
    Path blueprint = Files.writeString(folder.resolve("blueprint.yaml"), BLUEPRINT);
    List<NodeInstanceInfo> before;
    try (Orrery orrery = open()) {
      Bundle bundle = new Bundle(blueprint, new TreeMap<>());
      await(orrery.deployments().apply(ID, bundle, Arguments.none(), "tester"));
      execute(orrery, "install");
      before = await(orrery.deployments().instances(ID));
    }
    String url = "jdbc:h2:file:" + folder.resolve("data/journal") + ";DATABASE_TO_UPPER=FALSE";
    try (Connection database = DriverManager.getConnection(url);
        Statement sql = database.createStatement()) {
      sql.execute(
          "UPDATE event_journal SET event_payload = X'00' WHERE event_ser_manifest <> 'sealed'");
    }

    try (Orrery orrery = open()) {
      assertThat(await(orrery.deployments().instances(ID))).isEqualTo(before);
      ExecutionInfo uninstall = execute(orrery, "uninstall");
      assertThat(await(orrery.deployments().instances(ID)))
          .extracting(NodeInstanceInfo::state)
          .containsOnly(InstanceState.DELETED);
      List<Activity> told = new ArrayList<>();
      await(orrery.activities().readExecution(uninstall.id(), told::add));
      assertThat(told).last().extracting(Activity::message).isEqualTo("uninstall succeeded");
      assertThat(await(orrery.audit(ID)).verify(Optional.empty()).fault()).isPresent();
    }
  }

  private Orrery open() {
    return Orrery.builder().storage(Storages.inFolder(folder.resolve("data"))).build();
  }

  private static ExecutionInfo execute(Orrery orrery, String workflow) {
    String id = await(orrery.executions().start(ExecutionRequest.of(ID, workflow, "tester"))).id();
    return await(orrery.executions().drive(id));
  }

  private static <T> T await(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }
}
