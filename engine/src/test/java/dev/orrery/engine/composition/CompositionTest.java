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

  @RegisterExtension final EngineFixture fixture = new EngineFixture();
  @TempDir Path folder;

  @BeforeEach
  void script() {
    fixture
        .task(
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
    fixture.await(orrery -> orrery.deployments().apply(id, bundle, Arguments.none(), "tester"));
  }

  private ExecutionInfo run(String id, String workflow) {
    return fixture.execute(ExecutionRequest.of(id, workflow, "tester"));
  }

  private void installBoth() {
    create("db", PRODUCER);
    run("db", "install");
    fixture.deploy(folder, CONSUMER);
    fixture.execute("install");
  }

  private List<String> workflowsOf(String id) {
    fixture.await(orrery -> orrery.executions().whenIdle());
    return fixture.sandbox().storage().catalog().executionsOf(id).stream()
        .map(ExecutionInfo::workflowId)
        .toList();
  }

  @Test
  void aProxyWaitsForAProducerThatDoesNotExistYetAndStartsAtItsEnd() {
    fixture.taking("slow", Duration.ofMinutes(10)).deploy(folder, CONSUMER);
    String install = fixture.startUntil("install", "proxy.create");
    create("db", PRODUCER);

    ExecutionInfo produced = run("db", "install");

    assertThat(fixture.drive(install).endedAt()).isEqualTo(produced.endedAt());
    assertThat(fixture.instance("proxy").runtimeProperties())
        .isEqualTo(EngineFixture.json("{'db': {'port': 1}}"));
    assertThat(fixture.runs("proxy.create"))
        .hasSizeLessThan(4)
        .allMatch(run -> run.invocation().retryNumber() == 0);
    fixture.assertVerifies();
  }

  @Test
  void lostNotificationsOnlyDelayIt() {
    for (int seed = 0; seed < 10; seed++) {
      fixture.begin(seed).taking("slow", Duration.ofMinutes(10)).deploy(folder, CONSUMER);
      create("db", PRODUCER);
      fixture.loop().loseMessages(0.4);
      String install = fixture.startUntil("install", "proxy.create");

      Instant ready = run("db", "install").endedAt().orElseThrow();

      assertThat(fixture.drive(install).endedAt().orElseThrow())
          .isBefore(ready.plus(Duration.ofHours(1)));
    }
  }

  @Test
  void aPluginIsToldHowLongThisTryHasWaited() {
    fixture
        .task(
            "use",
            call ->
                call.waited().toSeconds() < 20
                    ? Outcome.await("soon", Duration.ofSeconds(10))
                    : Outcome.failed("too long"))
        .deploy(folder, CONSUMER);

    fixture.execute(EngineFixture.request("install").withTaskRetries(1));

    assertThat(fixture.runs().stream().map(run -> run.invocation().waited().toSeconds()))
        .containsExactly(0L, 10L, 20L, 0L, 10L, 20L);
  }

  @Test
  void aChangeIsJournaledAndFollowedByTheWorkflowOnceWhateverWriteACrashFollows() {
    for (int write = 1; write <= 16; write++) {
      fixture.begin(write);
      installBoth();
      int fatal = fixture.sandbox().writes() + write;
      fixture.sandbox().crashAfterWriteIf(() -> fixture.sandbox().writes() == fatal);

      run("db", "start");
      fixture.await(
          orrery ->
              orrery.executions().catchUp().thenCompose(done -> orrery.executions().whenIdle()));
      fixture
          .sandbox()
          .storage()
          .catalog()
          .unfinishedExecutions()
          .forEach(open -> fixture.drive(open.id()));

      assertThat(fixture.instance("proxy").runtimeProperties())
          .isEqualTo(EngineFixture.json("{'db': {'port': 2}}"));
      assertThat(workflowsOf(EngineFixture.ID))
          .containsExactly("install", "refresh_proxies", "pull");
      fixture.assertVerifies();
    }
  }

  @Test
  void aFailedExecutionIsResumedAfterARefresh() {
    fixture
        .task(
            "use",
            call -> {
              call.neighbourhood()
                  .subscribe("db", Dependency.Kind.PROXY, List.of(PORT), Optional.empty());
              return Outcome.done();
            })
        .task(
            "react",
            any -> fixture.runs("proxy.pull").size() == 1 ? Outcome.aborted("no") : Outcome.done());
    installBoth();
    String failed = fixture.execute("pull").id();
    run("db", "start");
    assertThat(workflowsOf(EngineFixture.ID)).containsExactly("install", "pull", "refresh_proxies");

    assertThat(fixture.resume(failed, false).status()).isEqualTo(ExecutionStatus.TERMINATED);
    assertThat(fixture.runs("proxy.pull")).hasSize(2);
    fixture.assertVerifies();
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
    assertThatThrownBy(
            () -> fixture.await(orrery -> orrery.deployments().delete("db", false, "me")))
        .hasMessageContaining("used by demo");
    fixture.execute("uninstall");

    assertThat(run("db", "uninstall").status()).isEqualTo(ExecutionStatus.TERMINATED);
  }

  @Test
  void aForcedUninstallLeavesTheProxyItsLastValues() {
    installBoth();

    fixture.execute(ExecutionRequest.of("db", "uninstall", "me").withForce(true));

    assertThat(workflowsOf(EngineFixture.ID)).containsExactly("install");
  }

  @Test
  void aCycleIsAnErrorThatNamesIt() {
    fixture
        .task(
            "use", call -> follow(call, call.deploymentId().equals("db") ? EngineFixture.ID : "db"))
        .deploy(folder, CONSUMER);
    create("db", CONSUMER);
    fixture.startUntil("install", "proxy.create");
    fixture.loop().settle();

    assertThat(run("db", "install").error().orElseThrow()).contains("db -> demo -> db");
  }

  @Test
  void aChildRunsOnceAndIsCarriedOnWithItsParent() {
    fixture
        .task("use", CompositionTest::installChild)
        .taking("slow", Duration.ofMinutes(10))
        .deploy(folder, CONSUMER);
    create("db", PRODUCER);
    String install = fixture.startUntil("install", "db.create");
    fixture.loop().settle();
    fixture.sandbox().crash();

    ExecutionInfo parent = fixture.drive(install);

    assertThat(Duration.between(parent.createdAt(), parent.endedAt().orElseThrow())).hasMinutes(10);
    assertThat(workflowsOf("db")).containsExactly("install");
  }

  @Test
  void oneWhoWatchesAParentCanHearOfItsChild() {
    fixture.task("use", CompositionTest::installChild).deploy(folder, CONSUMER);
    create("db", PRODUCER);
    Set<String> own = new TreeSet<>();
    Set<String> all = new TreeSet<>();
    Activities activities = fixture.sandbox().engine().activities();
    activities.watch(EngineFixture.ID, each -> own.add(each.deploymentId()));
    activities.watchWithEffects(EngineFixture.ID, each -> all.add(each.deploymentId()));

    fixture.execute("install");

    assertThat(own).containsExactly(EngineFixture.ID);
    assertThat(all).containsExactly("db", EngineFixture.ID);
  }

  @Test
  void aCancelReachesTheChildAndWaitsForIt() {
    fixture
        .task("use", CompositionTest::installChild)
        .taking("slow", Duration.ofMinutes(10))
        .deploy(folder, CONSUMER);
    create("db", PRODUCER);

    fixture.cancel(fixture.startUntil("install", "db.create"), Cancellation.CANCEL);

    assertThat(fixture.sandbox().storage().catalog().executions())
        .hasSize(2)
        .allMatch(each -> each.status() == ExecutionStatus.CANCELLED);
    assertThat(fixture.labels()).doesNotContain("db.start");
  }

  @Test
  void anErrandsFailureFailsTheExecutionAndAResumeRepeatsOnlyThat() {
    List<Errand> errands =
        Stream.of("one", "absent", "two")
            .map(id -> new Errand(id, "install", Value.Dict.EMPTY))
            .toList();
    Set<String> broken = new HashSet<>(List.of("two"));
    fixture
        .task(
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

    ExecutionInfo failed = fixture.execute("spread");

    assertThat(failed.error().orElseThrow()).contains("install of 'two' failed", "no room");
    assertThat(fixture.resume(failed.id(), false).status()).isEqualTo(ExecutionStatus.TERMINATED);
    assertThat(workflowsOf("one")).hasSize(1);
    assertThat(workflowsOf("two")).hasSize(2);
  }
}
