package dev.orrery.engine.instance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.InstanceState;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.EngineFixture;
import dev.orrery.engine.simulation.EventLoop;
import dev.orrery.spi.plugin.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RetryTest {
  @RegisterExtension final EngineFixture fixture = new EngineFixture();
  @TempDir Path folder;

  /** Deploys {@code app}, whose create and stop have these settings, and two nodes around it. */
  private void deploy(String settings) {
    fixture.deploy(
        folder,
        """
        dsl_definitions:
          - &op {implementation: test.op, %s}
        node_templates:
          app:
            type: cloudify.nodes.Root
            interfaces: {cloudify.interfaces.lifecycle: {create: *op, stop: *op, delete: test.other}}
          dependent:
            type: cloudify.nodes.Root
            relationships: [{type: cloudify.relationships.depends_on, target: app}]
          independent:
            type: cloudify.nodes.Root
            interfaces: {cloudify.interfaces.lifecycle: {create: test.independent}}
        """
            .formatted(settings));
  }

  private List<Long> secondsOf(String label) {
    return fixture.runs(label).stream()
        .map(run -> Duration.between(EventLoop.EPOCH, run.at()).toSeconds())
        .toList();
  }

  @Test
  void aFailureIsRetriedToTheLimitAndThenStopsOnlyItsDependents() {
    fixture
        .task("op", any -> Outcome.failed("no disk"))
        .taking("independent", Duration.ofMinutes(5));
    deploy("");

    ExecutionInfo execution = fixture.execute("install");

    assertThat(secondsOf("app.create")).containsExactly(0L, 10L, 20L);
    assertThat(execution.status()).isEqualTo(ExecutionStatus.FAILED);
    assertThat(execution.error())
        .hasValue("create on %s failed: no disk".formatted(fixture.instance("app").id()));
    assertThat(fixture.instances())
        .extracting(NodeInstanceInfo::state)
        .containsExactly(
            InstanceState.CREATING, InstanceState.UNINITIALIZED, InstanceState.STARTED);
  }

  @Test
  void anOperationsOwnSettingsBeatTheExecutions() {
    fixture.task(
        "op",
        any -> {
          throw new IOException("thrown");
        });
    deploy("max_retries: 4, retry_interval: 1");

    assertThat(fixture.execute("install").failures().get(0).message()).contains("thrown");
    assertThat(secondsOf("app.create")).containsExactly(0L, 1L, 2L, 3L, 4L);
    assertThat(fixture.runs("app.create"))
        .extracting(run -> run.invocation().retryNumber())
        .containsExactly(0, 1, 2, 3, 4);
  }

  @Test
  void aRequestedDelayReplacesTheInterval() {
    fixture.task(
        "op",
        call ->
            call.retryNumber() < 9 ? Outcome.retry("later", Duration.ofHours(1)) : Outcome.done());
    deploy("max_retries: -1");

    assertThat(fixture.execute("install").status()).isEqualTo(ExecutionStatus.TERMINATED);
    assertThat(secondsOf("app.create")).hasSize(10).endsWith(9 * 3600L);
  }

  @Test
  void anAbortIsNotRetriedAndItsWritesAreKept() {
    fixture.task(
        "op",
        call -> {
          EngineFixture.own(call).set(ValuePath.of("reason"), Value.of("disk"));
          return Outcome.aborted("no disk");
        });
    deploy("");

    fixture.execute("install");

    assertThat(fixture.runs("app.create")).hasSize(1);
    assertThat(fixture.instance("app").runtimeProperties())
        .isEqualTo(EngineFixture.json("{'reason': 'disk'}"));
  }

  @Test
  void inputsAreEvaluatedAfreshForEachAttempt() {
    fixture.task(
        "op",
        call -> {
          EngineFixture.raise(EngineFixture.own(call), "tries");
          return Outcome.failed("again");
        });
    deploy("inputs: {seen: {get_attribute: [SELF, tries]}}");

    fixture.execute("install");

    assertThat(fixture.runs("app.create"))
        .extracting(run -> run.invocation().inputs().get("seen").orElseThrow().display())
        .containsExactly("null", "1", "2");
  }

  @Test
  @SuppressWarnings("NullOptional")
  void whatAPluginGivesCannotMakeTheHistoryUnreadable() {
    Value deep =
        Stream.iterate(Value.none(), inner -> new Value.Items(List.of(inner)))
            .skip(2000)
            .findFirst()
            .orElseThrow();
    List<EngineFixture.Task> careless =
        List.of(
            any -> Outcome.aborted(null),
            any -> new Outcome.Retry("later", null),
            any -> Outcome.done(null),
            any -> Outcome.done(deep),
            call -> {
              EngineFixture.own(call).set(ValuePath.of("deep"), deep);
              return Outcome.done();
            });
    for (EngineFixture.Task task : careless) {
      fixture.begin(1).task("op", task);
      deploy("");

      assertThat(fixture.execute("install").status()).isEqualTo(ExecutionStatus.FAILED);
      assertThat(fixture.instance("app").state()).isEqualTo(InstanceState.CREATING);
    }
  }

  @Test
  void aTimeOutIsFinal() {
    fixture.taking("op", Duration.ofHours(1));
    deploy("timeout: 30");

    assertThat(fixture.execute("install").failures().get(0).message())
        .isEqualTo("timed out after 30 s");
    assertThat(fixture.runs("app.create")).hasSize(1);
  }

  @Test
  void aRecoverableTimeOutIsRetried() {
    fixture.taking("op", Duration.ofHours(1));
    deploy("timeout: 30, timeout_recoverable: true");

    fixture.execute("install");

    assertThat(secondsOf("app.create")).containsExactly(0L, 40L, 80L);
  }

  @ParameterizedTest
  @ValueSource(ints = {-400, 400})
  void aClockThatJumpsNeitherEndsACallNorLetsItRunOn(int days) {
    fixture.taking("op", Duration.ofHours(1));
    deploy("timeout: 30");
    fixture
        .loop()
        .after(Duration.ofSeconds(1), () -> fixture.loop().jumpClock(Duration.ofDays(days)));

    ExecutionInfo execution = fixture.execute("install");

    assertThat(execution.error().orElseThrow()).endsWith("timed out after 30 s");
    assertThat(execution.endedAt())
        .hasValue(EventLoop.EPOCH.plus(Duration.ofDays(days)).plusSeconds(30));
    fixture.assertVerifies();
  }

  @Test
  void aClockThatIsSetBackDoesNotPutOffARetry() {
    Duration jump = Duration.ofDays(-400);
    fixture.task("op", call -> call.retryNumber() < 2 ? Outcome.failed("again") : Outcome.done());
    deploy("");
    fixture.loop().after(Duration.ofSeconds(1), () -> fixture.loop().jumpClock(jump));

    assertThat(fixture.execute("install").status()).isEqualTo(ExecutionStatus.TERMINATED);

    assertThat(secondsOf("app.create"))
        .containsExactly(0L, jump.toSeconds() + 10, jump.toSeconds() + 20);
    fixture.assertVerifies();
  }

  @Test
  void aTimeOutOfDaysIsKeptToo() {
    fixture.taking("op", Duration.ofDays(9));
    deploy("timeout: 200000");

    assertThat(fixture.execute("install").endedAt()).hasValue(EventLoop.EPOCH.plusSeconds(200_000));
  }

  @Test
  void anIgnoredFailureIsNotRetriedButARequestedRetryIs() {
    deploy("");
    fixture.execute("install");
    fixture.task(
        "op",
        call ->
            call.retryNumber() == 0
                ? Outcome.retry("busy", Duration.ZERO)
                : Outcome.failed("stuck"));

    ExecutionInfo execution = fixture.execute("uninstall", "{'ignore_failure': true}");

    assertThat(execution.status()).isEqualTo(ExecutionStatus.TERMINATED);
    assertThat(fixture.labels()).endsWith("app.stop", "app.stop", "app.delete");
    assertThat(fixture.instances())
        .extracting(NodeInstanceInfo::state)
        .containsOnly(InstanceState.DELETED);
  }

  @Test
  void tenMinutesAfterAFailureNothingStartsButWhatRunsIsLeftToEnd() {
    fixture.task("op", any -> Outcome.aborted("no")).taking("independent", Duration.ofDays(1));
    deploy("");

    ExecutionInfo execution = fixture.execute("install");

    assertThat(execution.status()).isEqualTo(ExecutionStatus.FAILED);
    assertThat(execution.endedAt()).hasValue(EventLoop.EPOCH.plus(Duration.ofDays(1)));
    assertThat(fixture.instance("independent").state()).isEqualTo(InstanceState.STARTED);
  }

  @Test
  void anOperationThatWaitsOutlastsAFailureElsewhere() {
    Duration hour = Duration.ofHours(1);
    fixture
        .task("op", any -> Outcome.aborted("no"))
        .task(
            "independent",
            call ->
                call.waited().compareTo(hour) < 0
                    ? Outcome.await("booting", hour)
                    : Outcome.done());
    deploy("");

    fixture.execute("install");

    assertThat(fixture.instance("independent").state()).isEqualTo(InstanceState.STARTED);
  }

  @Test
  void noMoreOperationsRunAtOnceThanTheEngineAllows() {
    fixture.taking("op", Duration.ofSeconds(1));
    fixture.deploy(
        folder,
        """
        node_templates:
          app:
            type: cloudify.nodes.Root
            instances: {deploy: 40}
            interfaces: {cloudify.interfaces.lifecycle: {create: test.op}}
        """);

    fixture.execute("install");

    assertThat(
            secondsOf("app.create").stream()
                .collect(Collectors.groupingBy(second -> second, Collectors.counting())))
        .isEqualTo(Map.of(0L, 16L, 1L, 16L, 2L, 8L));
  }
}
