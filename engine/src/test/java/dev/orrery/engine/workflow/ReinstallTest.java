package dev.orrery.engine.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.InstanceState;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.engine.EngineFixture;
import dev.orrery.spi.plugin.Outcome;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reinstalls, rollbacks, and the clean-up before an install is resumed. */
class ReinstallTest {
  private static final String CHAIN =
      """
      dsl_definitions:
        - &life
          cloudify.interfaces.lifecycle:
            {create: test.op, configure: test.op, start: test.op, prestop: test.op, stop: test.op,
             delete: test.op, postdelete: test.op}
        - &ends {cloudify.interfaces.lifecycle: {create: test.op, delete: test.op}}
        - &link {cloudify.interfaces.relationship_lifecycle: {establish: test.op, unlink: test.op}}
      node_templates:
        lb:
          type: cloudify.nodes.Root
          interfaces: *ends
          relationships:
            - {type: cloudify.relationships.connected_to, target: app, source_interfaces: *link}
        app:
          type: cloudify.nodes.Root
          interfaces: *life
          relationships:
            - {type: cloudify.relationships.connected_to, target: db, target_interfaces: *link}
        db: {type: cloudify.nodes.Root, interfaces: *ends}
      """;

  @RegisterExtension final EngineFixture fixture = new EngineFixture();
  @TempDir Path folder;
  private final Set<String> broken = new HashSet<>();

  @BeforeEach
  void deploy() {
    fixture
        .taking("op", Duration.ofSeconds(1))
        .task(
            "op",
            any ->
                broken.contains(fixture.labels().get(fixture.runs().size() - 1))
                    ? Outcome.aborted("broken")
                    : Outcome.done())
        .deploy(folder, CHAIN);
  }

  private ExecutionInfo installFailingAt(String... labels) {
    broken.addAll(List.of(labels));
    ExecutionInfo install = fixture.execute("install");
    broken.clear();
    fixture.runs().clear();
    return install;
  }

  private String ran() {
    return String.join(" ", fixture.labels());
  }

  @Test
  void orderPassesThroughAnInstanceThatStays() {
    installFailingAt();

    fixture.execute("reinstall", "{'node_ids': ['lb', 'db']}");

    assertThat(fixture.labels())
        .containsExactly(
            "lb>app.source.unlink",
            "lb.delete",
            "app>db.target.unlink",
            "db.delete",
            "db.create",
            "app>db.target.establish",
            "lb.create",
            "lb>app.source.establish");
  }

  @Test
  void aSourceThatIsNotInstalledEstablishesAndUnlinksAsInCloudify() {
    fixture.execute("install", "{'node_ids': ['db']}");
    fixture.execute("uninstall", "{'node_ids': ['db']}");

    assertThat(ran()).isEqualTo("db.create app>db.target.establish app>db.target.unlink db.delete");
  }

  @Test
  void aSourceUnlinksAndEstablishesWhateverStateItsTargetWasLeftIn() {
    installFailingAt();
    broken.add("db.create");
    fixture.execute("reinstall", "{'node_ids': ['db', 'app']}");
    assertThat(fixture.instance("app").state()).isEqualTo(InstanceState.DELETED);
    broken.clear();
    fixture.runs().clear();

    fixture.execute("reinstall", "{'node_ids': ['db', 'app']}");

    assertThat(ran())
        .startsWith("lb>app.source.unlink db.delete db.create")
        .endsWith("lb>app.source.establish");
  }

  @ParameterizedTest
  @CsvSource({"false, FAILED, 0", "true, TERMINATED, 1"})
  void aFailedUninstallEndsAReinstallUnlessIgnored(
      boolean ignore, ExecutionStatus status, int creates) {
    installFailingAt();
    broken.add("app.stop");

    assertThat(fixture.execute("reinstall", "{'ignore_failure': %s}".formatted(ignore)).status())
        .isEqualTo(status);
    assertThat(fixture.runs("db.create")).hasSize(creates);
  }

  @ParameterizedTest
  @CsvSource({
    "app.create, UNINITIALIZED, app>db.target.unlink app.delete app.postdelete",
    "app.configure, UNINITIALIZED, app>db.target.unlink app.delete app.postdelete",
    "app.start, CONFIGURED, app.prestop app.stop"
  })
  void rollbackUndoesWhatWasUnderWayAndIgnoresFailuresButThoseOfDelete(
      String failed, InstanceState state, String operations) {
    installFailingAt(failed);
    broken.addAll(List.of("app.postdelete", "app.prestop"));

    assertThat(fixture.execute("rollback").status()).isEqualTo(ExecutionStatus.TERMINATED);

    assertThat(ran()).isEqualTo("lb>app.source.unlink " + operations);
    assertThat(fixture.instances())
        .extracting(NodeInstanceInfo::state)
        .containsExactlyInAnyOrder(InstanceState.UNINITIALIZED, state, InstanceState.STARTED);
  }

  @Test
  void aFullRollbackUninstallsAlsoWhatTheFiltersLeaveOut() {
    installFailingAt("app.start");

    fixture.execute("rollback", "{'full_rollback': true, 'node_ids': ['app']}");

    assertThat(ran())
        .isEqualTo(
            "lb>app.source.unlink app.prestop app.stop app>db.target.unlink app.delete app.postdelete db.delete");
    assertThat(fixture.instances())
        .extracting(NodeInstanceInfo::state)
        .containsOnly(InstanceState.DELETED);
  }

  @ParameterizedTest
  @CsvSource({
    "app.create, app.delete app.postdelete app.create app.configure",
    "app.configure, app.configure app.start",
    "app.start, app.prestop app.stop app.start app>db.target.establish"
  })
  void aResumedInstallFirstUndoesAFailedCreateOrStart(String failed, String operations) {
    String id = installFailingAt(failed).id();
    broken.addAll(List.of("app.postdelete", "app.prestop"));

    fixture.resume(id, false);

    assertThat(ran()).startsWith(operations);
    assertThat(fixture.instances())
        .extracting(NodeInstanceInfo::state)
        .containsOnly(InstanceState.STARTED);
  }
}
