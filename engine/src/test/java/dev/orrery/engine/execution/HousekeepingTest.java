package dev.orrery.engine.execution;

import static dev.orrery.engine.EngineFixture.ID;
import static dev.orrery.engine.EngineFixture.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Arguments;
import dev.orrery.api.Cancellation;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionLimits;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.InstanceHealth;
import dev.orrery.api.LogLevel;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.list.Condition;
import dev.orrery.api.list.ListQuery;
import dev.orrery.api.schedule.Routine;
import dev.orrery.api.schedule.Timing;
import dev.orrery.api.update.UpdateRequest;
import dev.orrery.api.update.UpdateSettings;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.EngineFixture;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.deployment.ExecutionSpec;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.spi.plugin.Outcome;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class HousekeepingTest {
  private static final String BLUEPRINT =
      """
      node_templates:
        db:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle: {create: test.quick, configure: test.flaky, start: test.quick}
            cloudify.interfaces.validation: {check_status: test.check}
        web:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle: {create: test.quick, check_drift: test.quick}
            cloudify.interfaces.validation: {check_status: test.check}
      """;

  @RegisterExtension final EngineFixture fixture = new EngineFixture();
  @TempDir Path folder;
  private boolean broken = true;

  private String failedInstall() {
    broken = true;
    fixture
        .task(
            "flaky",
            call -> {
              call.log(LogLevel.INFO, broken ? "first try" : "second try");
              return broken ? Outcome.aborted("broken") : Outcome.done();
            })
        .deploy(folder, BLUEPRINT);
    String id = fixture.execute("install").id();
    broken = false;
    return id;
  }

  private void schedule(String workflow, ExecutionLimits limits) {
    fixture.sandbox().becomeAutonomous();
    Routine once = Routine.of(workflow, Timing.once(fixture.loop().instant().plusSeconds(2)));
    fixture.await(
        orrery ->
            orrery
                .schedules()
                .createWithLimits(ID, workflow, once, Arguments.none(), limits, "ann"));
    int before = executions().size();
    fixture.loop().runUntil(() -> executions().size() > before);
  }

  private List<ExecutionInfo> executions() {
    return fixture.sandbox().storage().catalog().executions();
  }

  private List<String> workflowsByStart() {
    return fixture.journal().stream()
        .map(row -> JournalEntry.read(row).event())
        .flatMap(
            event -> event instanceof DeploymentEvent own ? own.begins().stream() : Stream.empty())
        .map(ExecutionSpec::workflowId)
        .toList();
  }

  private ExecutionInfo start(ExecutionRequest request) {
    return fixture.await(orrery -> orrery.executions().start(request));
  }

  @Test
  void aCrashAfterAnyWriteOfAResumeThatFollowsChecksRepeatsNoSuccess() {
    for (int write = 1; write <= 10; write++) {
      fixture.begin(write);
      String id = failedInstall();
      fixture.execute("check_status");
      fixture.execute("check_drift");
      int fatal = fixture.sandbox().writes() + write;
      fixture.sandbox().crashAfterWriteIf(() -> fixture.sandbox().writes() == fatal);

      assertThat(fixture.resume(id, false).status()).isEqualTo(ExecutionStatus.TERMINATED);
      assertThat(fixture.labels()).containsOnlyOnce("db.create", "web.create").contains("db.start");
      assertThat(fixture.execute("check_status").status()).isEqualTo(ExecutionStatus.TERMINATED);
      fixture.assertVerifies();
    }
  }

  @Test
  void aResumedInstallOutdatesTheChecksOfWhatWasHalfInstalled() {
    fixture.task(
        "check",
        call -> fixture.labels().contains("db.start") ? Outcome.done() : Outcome.aborted("down"));
    String id = failedInstall();
    fixture.execute("check_status");
    broken = true;
    assertThat(fixture.resume(id, false).failures()).hasSize(1);
    assertThat(healthOf("db").isUnavailable()).isTrue();

    broken = false;
    assertThat(fixture.resume(id, false).status()).isEqualTo(ExecutionStatus.TERMINATED);
    assertThat(healthOf("db").isUnavailable()).isFalse();
    assertThat(healthOf("web").isUnavailable()).isTrue();
    assertThat(fixture.labels()).containsOnlyOnce("db.create", "db.start");
    fixture.assertVerifies();
  }

  @Test
  void aResumedUpdateInPlaceOutdatesTheDriftThatWasFoundMeanwhile() {
    String blueprint =
        """
      node_templates:
        db:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle: {check_drift: test.look, update: test.slow}
      """;
    fixture
        .task("look", call -> Outcome.done(Value.of("port")))
        .taking("slow", Duration.ofHours(1))
        .deploy(folder, blueprint);
    fixture.execute("install");
    String id = fixture.startUntil("update", "db.update");
    fixture.cancel(id, Cancellation.KILL);
    fixture.execute("check_drift");
    assertThat(healthOf("db").hasDrifted()).isTrue();

    assertThat(fixture.resume(id, true).status()).isEqualTo(ExecutionStatus.TERMINATED);
    assertThat(healthOf("db").hasDrifted()).isFalse();
    fixture.assertVerifies();
  }

  private InstanceHealth healthOf(String node) {
    NodeInstanceInfo instance = fixture.instance(node);
    return InstanceHealth.of(instance.state(), instance.systemProperties());
  }

  @Test
  void aResumeGoesBeforeWhatAScheduleHasQueued() {
    fixture.taking("flaky", Duration.ofMinutes(1));
    fixture
        .task("flaky", call -> broken ? Outcome.aborted("broken") : Outcome.done())
        .deploy(folder, BLUEPRINT);
    String id = fixture.startUntil("install", "db.configure");
    schedule("uninstall", ExecutionLimits.NONE);
    // The engine dies between the end of one execution and the start of the next.
    fixture
        .sandbox()
        .crashAfterWriteIf(
            () ->
                executions().stream().noneMatch(each -> each.status() == ExecutionStatus.STARTED));
    fixture.loop().runUntil(() -> executions().get(0).status().hasEnded());
    broken = false;

    assertThat(fixture.resume(id, false).status()).isEqualTo(ExecutionStatus.TERMINATED);
    List.copyOf(executions()).forEach(each -> fixture.drive(each.id()));
    assertThat(workflowsByStart()).containsExactly("install", "install", "uninstall");
    fixture.assertVerifies();
  }

  @Test
  void anUpdateGoesOnFromALaterPhaseAfterACheck() {
    fixture.resume(failedInstall(), false);
    broken = true;
    String next = BLUEPRINT.replace("  db:", "  cache:");
    UpdateRequest update =
        UpdateRequest.of(ID, "ann").withFiles(EngineFixture.bundle(folder, next));
    String id =
        fixture.await(orrery -> orrery.deployments().update(update)).value().execution().id();
    assertThat(fixture.drive(id).status()).isEqualTo(ExecutionStatus.FAILED);
    fixture.execute("check_status");
    broken = false;

    assertThat(fixture.resume(id, false).status()).isEqualTo(ExecutionStatus.TERMINATED);
    assertThat(fixture.labels()).containsOnlyOnce("cache.create", "cache.start");
    fixture.assertVerifies();
  }

  @Test
  void checksMayComeBetweenSeveralResumes() {
    String id = failedInstall();
    broken = true;
    fixture.execute("check_status");
    assertThat(fixture.resume(id, false).failures()).hasSize(1);
    fixture.execute("check_status");
    broken = false;

    assertThat(fixture.resume(id, false).status()).isEqualTo(ExecutionStatus.TERMINATED);
    assertThat(fixture.labels()).containsOnlyOnce("db.create", "web.create", "db.start");
    fixture.assertVerifies();
  }

  @Test
  void listsAndTimelinesGiveTheResumedEventsToTheirOwnExecution() {
    String id = failedInstall();
    String check = fixture.execute("check_status").id();

    fixture.resume(id, false);

    List<String> all = new ArrayList<>();
    fixture.await(orrery -> orrery.activities().read(ID, each -> all.add(each.message())));
    assertThat(all)
        .containsOnlyOnce("first try", "second try")
        .containsSubsequence(
            "first try", "check_status succeeded", "install resumed by tester", "second try");
    List<String> own = new ArrayList<>();
    fixture.await(orrery -> orrery.activities().readExecution(id, each -> own.add(each.message())));
    assertThat(own).containsSubsequence("first try", "second try", "install succeeded");
    ListQuery ofCheck = ListQuery.where(Condition.is("execution_id", check));
    assertThat(fixture.await(orrery -> orrery.lists().events(ofCheck)).items())
        .isNotEmpty()
        .noneMatch(event -> event.message().contains("start'"));
    assertThat(fixture.await(orrery -> orrery.lists().executions(ListQuery.where())).items())
        .allMatch(each -> each.execution().status() == ExecutionStatus.TERMINATED);
    assertThat(fixture.await(orrery -> orrery.audit(ID)).timeline(id).attempts()).hasSize(5);
  }

  @Test
  void anythingElseBetweenTheChecksEndsTheChance() {
    String id = failedInstall();
    fixture.execute("check_status");
    fixture.execute("execute_operation", "{'operation': 'cloudify.interfaces.lifecycle.start'}");
    fixture.execute("check_status");

    assertThatThrownBy(() -> fixture.resume(id, true)).hasMessageContaining("has followed it");
  }

  @Test
  void aResumeWaitsForAScheduledCheck() {
    String id = failedInstall();
    fixture.taking("check", Duration.ofSeconds(20));
    schedule("check_status", ExecutionLimits.NONE);

    assertThat(fixture.resume(id, false).status()).isEqualTo(ExecutionStatus.TERMINATED);
    assertThat(executions())
        .hasSize(2)
        .allMatch(each -> each.status() == ExecutionStatus.TERMINATED);
  }

  @Test
  void aPersonWaitsForAScheduledCheckAndGoesBeforeWhatIsScheduledNext() {
    fixture.taking("check", Duration.ofHours(1)).deploy(folder, BLUEPRINT);
    fixture.execute("install");
    schedule("check_status", ExecutionLimits.NONE);
    schedule("restart", ExecutionLimits.NONE);
    assertThatThrownBy(() -> start(request("install")))
        .hasMessageContaining("every instance is started");

    ExecutionInfo stop = start(request("stop"));

    assertThatThrownBy(() -> start(request("uninstall"))).hasMessageContaining(stop.id());
    fixture.sandbox().crash();
    List.copyOf(executions()).forEach(each -> fixture.drive(each.id()));
    assertThat(workflowsByStart()).containsExactly("install", "check_status", "stop", "restart");
    fixture.assertVerifies();
  }

  @Test
  void aTimeLimitKillsWhatRunsAndCountsAnewFromAResume() {
    fixture.taking("flaky", Duration.ofHours(1)).deploy(folder, BLUEPRINT);

    ExecutionInfo late = fixture.execute(request("install").withTimeLimit(Duration.ofMinutes(10)));

    assertThat(late.status()).isEqualTo(ExecutionStatus.FAILED);
    assertThat(late.error()).contains("its time limit of 600 s was reached");
    assertThat(
            Duration.between(late.startedAt().orElseThrow(), late.endedAt().orElseThrow())
                .toMinutes())
        .isEqualTo(10);
    fixture.taking("flaky", Duration.ofMinutes(9));
    assertThat(fixture.resume(late.id(), true).status()).isEqualTo(ExecutionStatus.TERMINATED);
    fixture.assertVerifies();
  }

  @Test
  void nothingStartsAfterALimitThatPassedDuringACrash() {
    fixture.taking("flaky", Duration.ofHours(1)).deploy(folder, BLUEPRINT);
    String id = start(request("install").withTimeLimit(Duration.ofMinutes(10))).id();
    fixture.loop().runUntil(() -> fixture.labels().contains("db.configure"));
    fixture.sandbox().crash();
    fixture.loop().jumpClock(Duration.ofMinutes(11));

    assertThat(fixture.drive(id).error().orElseThrow()).contains("time limit");
    assertThat(fixture.labels()).containsOnlyOnce("db.configure");
    fixture.assertVerifies();
  }

  @Test
  void aSchedulesExecutionsHaveItsLimits() {
    fixture.task("flaky", any -> Outcome.failed("not yet")).deploy(folder, BLUEPRINT);
    schedule(
        "install",
        ExecutionLimits.NONE
            .withTaskRetries(-1)
            .withTaskRetryInterval(Duration.ofSeconds(10))
            .withTimeLimit(Duration.ofSeconds(95)));

    assertThat(fixture.drive(executions().get(0).id()).error().orElseThrow())
        .contains("time limit");
    assertThat(fixture.runs("db.configure")).hasSize(10);
  }

  @Test
  void aQueuedUpdateAdoptsItsOwnFilesWhateverIsUploadedMeanwhile() {
    fixture.taking("flaky", Duration.ofHours(1)).deploy(folder, BLUEPRINT);
    fixture.startUntil("install", "db.configure");
    List<String> queued = new ArrayList<>();
    for (String node : List.of("first", "second")) {
      String added =
          "  %s: {type: cloudify.nodes.Root, interfaces: {cloudify.interfaces.lifecycle: {create: test.quick}}}\n";
      UpdateRequest update =
          UpdateRequest.of(ID, "ann")
              .withFiles(EngineFixture.bundle(folder, BLUEPRINT + added.formatted(node)));
      queued.add(
          fixture
              .await(
                  orrery ->
                      orrery
                          .deployments()
                          .updateWith(update, UpdateSettings.DEFAULT.withQueue(true)))
              .value()
              .execution()
              .id());
    }
    fixture.sandbox().crash();

    assertThat(fixture.drive(queued.get(1)).status()).isEqualTo(ExecutionStatus.TERMINATED);
    assertThat(fixture.labels()).containsSubsequence("db.start", "first.create", "second.create");
    assertThat(fixture.instances("first")).isEmpty();
    fixture.assertVerifies();
  }

  @Test
  void slowOperationsHoldUpNoOtherDeployment() {
    fixture.taking("slow", Duration.ofHours(1)).deploy(folder, BLUEPRINT);
    fixture.execute("install");
    Bundle many =
        EngineFixture.bundle(
            folder,
            """
        node_templates:
          vm:
            type: cloudify.nodes.Root
            instances: {deploy: 40}
            interfaces: {cloudify.interfaces.lifecycle: {create: test.slow}}
        """);
    fixture.await(orrery -> orrery.deployments().apply("many", many, Arguments.none(), "ann"));
    start(ExecutionRequest.of("many", "install", "ann"));
    fixture.loop().runUntil(() -> fixture.runs("vm.create").size() == 16);

    ExecutionInfo check = fixture.execute("check_status");

    assertThat(check.endedAt().orElseThrow()).isBefore(check.createdAt().plusSeconds(60));
    assertThat(fixture.runs("vm.create")).hasSize(16);
  }
}
