package dev.orrery.engine.composition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Activities;
import dev.orrery.api.Arguments;
import dev.orrery.api.Cancellation;
import dev.orrery.api.Dependency;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.EngineFixture;
import dev.orrery.engine.workflow.SampleWorkflows;
import dev.orrery.spi.plugin.Cursor;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Mirror;
import dev.orrery.spi.plugin.Neighbour;
import dev.orrery.spi.plugin.Neighbourhood;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.workflow.Errand;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The engine's side of proxies and children, through the plugin SPI. */
class CompositionTest {
  private static final String PRODUCER =
      """
      node_templates:
        db:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle: {create: test.slow, start: test.move}
      outputs:
        port: {value: {get_attribute: [db, port]}}
      """;
  private static final String CONSUMER =
      """
      node_templates:
        proxy:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle: {create: test.use, pull: test.react}
      """;
  private static final Mirror PORT =
      new Mirror(ValuePath.of("db", "port"), Mirror.Section.OUTPUTS, Optional.of("port"));

  @RegisterExtension final EngineFixture rig = new EngineFixture();
  @TempDir Path folder;

  @BeforeEach
  void script() {
    rig.task(
            "move",
            call -> {
              EngineFixture.raise(EngineFixture.own(call), "port");
              return Outcome.done();
            })
        .task("use", call -> follow(call, "db"));
  }

  private static Outcome follow(Invocation call, String id) throws InterruptedException {
    Neighbourhood around = call.neighbourhood();
    around.subscribe(id, Dependency.Kind.PROXY, List.of(), Optional.empty());
    Neighbour producer = around.find(id);
    if (!producer.isReady()) {
      return Outcome.awaitNews("for " + id, Duration.ofDays(1), producer.cursor());
    }
    around.subscribe(id, Dependency.Kind.PROXY, List.of(PORT), Optional.of("pull"));
    return Outcome.done();
  }

  private static Outcome installChild(Invocation call) throws InterruptedException {
    Neighbourhood around = call.neighbourhood();
    Cursor cursor = around.find("db").cursor();
    ExecutionInfo child = around.run(ExecutionRequest.of("db", "install", around.caller().name()));
    return child.status().hasEnded()
        ? Outcome.done()
        : Outcome.awaitNews("for db", Duration.ofDays(1), cursor);
  }

  private void create(String id, String blueprint) {
    Bundle bundle = EngineFixture.bundle(folder, blueprint);
    rig.await(orrery -> orrery.deployments().apply(id, bundle, Arguments.none(), "tester"));
  }

  private ExecutionInfo run(String id, String workflow) {
    return rig.execute(ExecutionRequest.of(id, workflow, "tester"));
  }

  private void installBoth() {
    create("db", PRODUCER);
    run("db", "install");
    rig.deploy(folder, CONSUMER);
    rig.execute("install");
  }

  private List<String> workflowsOf(String id) {
    rig.await(orrery -> orrery.executions().whenIdle());
    return rig.sandbox().storage().catalog().executionsOf(id).stream()
        .map(ExecutionInfo::workflowId)
        .toList();
  }

  @Test
  void aProxyWaitsForAProducerThatDoesNotExistYetAndStartsAtItsEnd() {
    rig.taking("slow", Duration.ofMinutes(10)).deploy(folder, CONSUMER);
    String install = rig.startUntil("install", "proxy.create");
    create("db", PRODUCER);

    ExecutionInfo produced = run("db", "install");

    assertThat(rig.drive(install).endedAt()).isEqualTo(produced.endedAt());
    assertThat(rig.instance("proxy").runtimeProperties())
        .isEqualTo(EngineFixture.json("{'db': {'port': 1}}"));
    assertThat(rig.runs("proxy.create"))
        .hasSizeLessThan(4)
        .allMatch(run -> run.invocation().retryNumber() == 0);
    rig.assertVerifies();
  }

  @Test
  void lostNotificationsOnlyDelayIt() {
    for (int seed = 0; seed < 10; seed++) {
      rig.begin(seed).taking("slow", Duration.ofMinutes(10)).deploy(folder, CONSUMER);
      create("db", PRODUCER);
      rig.loop().loseMessages(0.4);
      String install = rig.startUntil("install", "proxy.create");

      Instant ready = run("db", "install").endedAt().orElseThrow();

      assertThat(rig.drive(install).endedAt().orElseThrow())
          .isBefore(ready.plus(Duration.ofHours(1)));
    }
  }

  @Test
  void aPluginIsToldHowLongThisTryHasWaited() {
    rig.task(
            "use",
            call ->
                call.waited().toSeconds() < 20
                    ? Outcome.await("soon", Duration.ofSeconds(10))
                    : Outcome.failed("too long"))
        .deploy(folder, CONSUMER);

    rig.execute(EngineFixture.request("install").withTaskRetries(1));

    assertThat(rig.runs().stream().map(run -> run.invocation().waited().toSeconds()))
        .containsExactly(0L, 10L, 20L, 0L, 10L, 20L);
  }

  @Test
  void aChangeIsJournaledAndFollowedByTheWorkflowOnceWhateverWriteACrashFollows() {
    for (int write = 1; write <= 16; write++) {
      rig.begin(write);
      installBoth();
      int fatal = rig.sandbox().writes() + write;
      rig.sandbox().crashAfterWriteIf(() -> rig.sandbox().writes() == fatal);

      run("db", "start");
      rig.await(
          orrery ->
              orrery.executions().catchUp().thenCompose(done -> orrery.executions().whenIdle()));
      rig.sandbox()
          .storage()
          .catalog()
          .unfinishedExecutions()
          .forEach(open -> rig.drive(open.id()));

      assertThat(rig.instance("proxy").runtimeProperties())
          .isEqualTo(EngineFixture.json("{'db': {'port': 2}}"));
      assertThat(workflowsOf(EngineFixture.ID))
          .containsExactly("install", "refresh_proxies", "pull");
      rig.assertVerifies();
    }
  }

  @Test
  void anExecutionThatChangesNoValueCausesNone() {
    installBoth();

    run("db", "stop");

    assertThat(workflowsOf(EngineFixture.ID)).containsExactly("install");
  }

  @Test
  void aProducerInUseIsKeptUntilItsConsumerIsUninstalled() {
    installBoth();

    assertThatThrownBy(() -> run("db", "uninstall")).hasMessageContaining("used by demo");
    assertThatThrownBy(() -> rig.await(orrery -> orrery.deployments().delete("db", false, "me")))
        .hasMessageContaining("used by demo");
    rig.execute("uninstall");

    assertThat(run("db", "uninstall").status()).isEqualTo(ExecutionStatus.TERMINATED);
  }

  @Test
  void aForcedUninstallLeavesTheProxyItsLastValues() {
    installBoth();

    rig.execute(ExecutionRequest.of("db", "uninstall", "me").withForce(true));

    assertThat(workflowsOf(EngineFixture.ID)).containsExactly("install");
  }

  @Test
  void aCycleIsAnErrorThatNamesIt() {
    rig.task(
            "use", call -> follow(call, call.deploymentId().equals("db") ? EngineFixture.ID : "db"))
        .deploy(folder, CONSUMER);
    create("db", CONSUMER);
    rig.startUntil("install", "proxy.create");
    rig.loop().settle();

    assertThat(run("db", "install").error().orElseThrow()).contains("db -> demo -> db");
  }

  @Test
  void aChildRunsOnceAndIsCarriedOnWithItsParent() {
    rig.task("use", CompositionTest::installChild)
        .taking("slow", Duration.ofMinutes(10))
        .deploy(folder, CONSUMER);
    create("db", PRODUCER);
    String install = rig.startUntil("install", "db.create");
    rig.loop().settle();
    rig.sandbox().crash();

    ExecutionInfo parent = rig.drive(install);

    assertThat(Duration.between(parent.createdAt(), parent.endedAt().orElseThrow())).hasMinutes(10);
    assertThat(workflowsOf("db")).containsExactly("install");
  }

  @Test
  void oneWhoWatchesAParentCanHearOfItsChild() {
    rig.task("use", CompositionTest::installChild).deploy(folder, CONSUMER);
    create("db", PRODUCER);
    Set<String> own = new TreeSet<>();
    Set<String> all = new TreeSet<>();
    Activities activities = rig.sandbox().engine().activities();
    activities.watch(EngineFixture.ID, each -> own.add(each.deploymentId()));
    activities.watchWithEffects(EngineFixture.ID, each -> all.add(each.deploymentId()));

    rig.execute("install");

    assertThat(own).containsExactly(EngineFixture.ID);
    assertThat(all).containsExactly("db", EngineFixture.ID);
  }

  @Test
  void aCancelReachesTheChildAndWaitsForIt() {
    rig.task("use", CompositionTest::installChild)
        .taking("slow", Duration.ofMinutes(10))
        .deploy(folder, CONSUMER);
    create("db", PRODUCER);

    rig.cancel(rig.startUntil("install", "db.create"), Cancellation.CANCEL);

    assertThat(rig.sandbox().storage().catalog().executions())
        .hasSize(2)
        .allMatch(each -> each.status() == ExecutionStatus.CANCELLED);
    assertThat(rig.labels()).doesNotContain("db.start");
  }

  @Test
  void anErrandsFailureFailsTheExecutionAndAResumeRepeatsOnlyThat() {
    List<Errand> errands =
        Stream.of("one", "absent", "two")
            .map(id -> new Errand(id, "install", Value.Dict.EMPTY))
            .toList();
    Set<String> broken = new HashSet<>(List.of("two"));
    rig.task(
            "slow",
            call ->
                broken.remove(call.deploymentId()) ? Outcome.aborted("no room") : Outcome.done())
        .workflow(
            SampleWorkflows.of(
                "spread",
                context ->
                    context.earlier().isEmpty()
                        ? Next.phase("spread", Schedule.builder().build()).running(errands)
                        : Next.success()))
        .deploy(folder, CONSUMER);
    create("one", PRODUCER);
    create("two", PRODUCER);

    ExecutionInfo failed = rig.execute("spread");

    assertThat(failed.error().orElseThrow()).contains("install of 'two' failed", "no room");
    assertThat(rig.resume(failed.id(), false).status()).isEqualTo(ExecutionStatus.TERMINATED);
    assertThat(workflowsOf("one")).hasSize(1);
    assertThat(workflowsOf("two")).hasSize(2);
  }
}
