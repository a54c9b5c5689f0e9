package dev.orrery.engine.cron;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.schedule.Routine;
import dev.orrery.api.schedule.ScheduleInfo;
import dev.orrery.api.schedule.Timing;
import dev.orrery.api.update.UpdateRequest;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.EngineFixture;
import dev.orrery.spi.plugin.Outcome;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchedulesTest {
  private static final String PLAIN =
      """
      inputs: {level: {default: low}}
      node_templates:
        db:
          type: cloudify.nodes.Root
          interfaces: {ops: {flush: test.flush}, cloudify.interfaces.lifecycle: {pull: test.pull}}
      """;
  private static final String WITH_DEFAULT =
      PLAIN
          + """
          deployment_settings:
            default_schedules:
              tidy:
                workflow: execute_operation
                workflow_parameters: {operation: flush, operation_kwargs: {level: {get_input: level}}}
                since: +1h
                recurrence: %s
                count: 2
          """;

  @RegisterExtension final EngineFixture fixture = new EngineFixture();
  @TempDir Path folder;

  private Instant install(String blueprint) {
    fixture.deploy(folder, blueprint);
    fixture.execute("install");
    return fixture.loop().instant().truncatedTo(ChronoUnit.SECONDS);
  }

  private void create(Routine routine) {
    fixture.await(orrery -> orrery.schedules().create(EngineFixture.ID, "often", routine, "ann"));
  }

  /** Through any crash. */
  private void passUntil(Instant time) {
    CompletableFuture<Boolean> reached = new CompletableFuture<>();
    fixture.await(
        orrery -> {
          fixture
              .loop()
              .after(
                  Duration.between(fixture.loop().instant(), time), () -> reached.complete(true));
          return reached;
        });
  }

  private List<Long> minutesOfPulls(Instant start) {
    return fixture.await(orrery -> orrery.executions().list()).stream()
        .filter(each -> each.workflowId().equals("pull"))
        .map(each -> Duration.between(start, each.createdAt()).toMinutes())
        .toList();
  }

  private List<ScheduleInfo> schedules() {
    return fixture.await(orrery -> orrery.schedules().list());
  }

  private ScheduleInfo schedule() {
    return schedules().get(0);
  }

  @Test
  void eachOccurrenceStartsOnceWhereverACrashFalls() {
    for (int write = 0; write <= 12; write++) {
      fixture.begin(write);
      Instant start = install(PLAIN);
      fixture.sandbox().becomeAutonomous();
      create(Routine.of("pull", Timing.every("10 min", start.plusSeconds(600))));
      int fatal = fixture.sandbox().writes() + write;
      fixture.sandbox().crashAfterWriteIf(() -> fixture.sandbox().writes() == fatal);

      passUntil(start.plus(Duration.ofMinutes(35)));

      assertThat(minutesOfPulls(start))
          .as("a crash after write %d", write)
          .containsExactly(10L, 20L, 30L);
      assertThat(fixture.await(orrery -> orrery.executions().list()).get(1).createdBy())
          .isEqualTo("ann by the schedule often");
      fixture.assertVerifies();
    }
  }

  @ParameterizedTest
  @CsvSource({"0, 180", "28, 180", "30, 150 180", "600, 150 180"})
  void ofMissedTimesOnlyTheLastRunsAndOnlyWithinTheSlip(int slip, String minutes) {
    Instant start = install(PLAIN);
    create(
        Routine.of("pull", Timing.every("1h", start.plusSeconds(3600)))
            .withSlip(Duration.ofMinutes(slip)));
    passUntil(start.plus(Duration.ofMinutes(150)));

    fixture.sandbox().becomeAutonomous();
    passUntil(start.plus(Duration.ofMinutes(200)));

    assertThat(minutesOfPulls(start).stream().map(String::valueOf))
        .containsExactly(minutes.split(" ", -1));
  }

  @Test
  void slowExecutionsDoNotPileUp() {
    Instant start = install(PLAIN);
    fixture.taking("pull", Duration.ofMinutes(25)).sandbox().becomeAutonomous();
    create(Routine.of("pull", Timing.every("10min", start)));

    passUntil(start.plus(Duration.ofMinutes(55)));

    assertThat(minutesOfPulls(start)).containsExactly(0L, 30L);
    assertThat(schedule().problem()).contains("its last execution had not ended");
  }

  @Test
  void aFailureStopsItIfAskedUntilItIsEnabledAgain() {
    Instant start = install(PLAIN);
    fixture.task("pull", call -> Outcome.aborted("no")).sandbox().becomeAutonomous();
    Routine routine = Routine.of("pull", Timing.every("10min", start)).withStopOnFail(true);
    create(routine);

    passUntil(start.plus(Duration.ofMinutes(35)));
    assertThat(schedule().routine().enabled()).isFalse();
    fixture.await(orrery -> orrery.schedules().update(EngineFixture.ID, "often", routine));
    passUntil(start.plus(Duration.ofMinutes(75)));

    assertThat(minutesOfPulls(start)).containsExactly(0L, 40L);
  }

  @Test
  void defaultSchedulesComeWithTheDeploymentFollowItsBlueprintAndGoWithIt() {
    fixture.sandbox().becomeAutonomous();
    Instant start = install(WITH_DEFAULT.formatted("1 day"));
    passUntil(start.plus(Duration.ofDays(3)));
    assertThat(fixture.runs("db.flush"))
        .hasSize(2)
        .allSatisfy(
            run -> assertThat(run.invocation().inputs().get("level")).contains(Value.of("low")));
    assertThat(schedule().next()).isEmpty();

    Bundle weekly = EngineFixture.bundle(folder, WITH_DEFAULT.formatted("1 week"));
    fixture.drive(
        fixture
            .await(
                orrery ->
                    orrery
                        .deployments()
                        .update(UpdateRequest.of(EngineFixture.ID, "ann").withFiles(weekly)))
            .value()
            .execution()
            .id());
    assertThat(schedule().routine().timing().recurrence()).contains("1 week");

    fixture.await(orrery -> orrery.deployments().delete(EngineFixture.ID, true, "ann"));
    assertThat(schedules()).isEmpty();
  }

  @Test
  void onlyAnUpdateThatSucceedsChangesDefaultSchedulesAndAPlainExecutionDoesToo() {
    String flaky =
        WITH_DEFAULT
            .formatted("1 day")
            .replace(
                "pull: test.pull",
                "create: {implementation: test.make, inputs: {l: {get_input: level}}}");
    install(flaky);
    ScheduleInfo before = schedule();

    fixture.task("make", call -> Outcome.aborted("no"));
    assertThat(fixture.execute("update", "{'inputs': {'level': 'high'}}").status())
        .isEqualTo(ExecutionStatus.FAILED);
    assertThat(schedules()).containsExactly(before);

    fixture.task("make", call -> Outcome.done());
    assertThat(fixture.execute("update").status()).isEqualTo(ExecutionStatus.TERMINATED);
    assertThat(schedule().routine().parameters().display()).contains("high");
  }

  @Test
  void aSensitiveParameterIsStoredEncryptedAndReachesTheOperation() {
    Instant start = install(PLAIN);
    fixture.sandbox().becomeAutonomous();
    create(
        Routine.of("execute_operation", Timing.once(start.plusSeconds(60)))
            .withParameters(
                (Value.Dict)
                    EngineFixture.json(
                        "{'operation': 'flush', 'operation_kwargs': {'password': 'hush-hush'}}")));
    passUntil(start.plusSeconds(120));

    assertThat(fixture.sandbox().storage().documents().list("schedule").toString())
        .contains("flush")
        .doesNotContain("hush-hush");
    assertThat(fixture.runs("db.flush").get(0).invocation().inputs().get("password"))
        .contains(Value.of("hush-hush"));
  }

  @Test
  void whatCouldNeverStartIsRefusedAndNotStored() {
    Instant start = install(PLAIN);

    assertThatThrownBy(() -> create(Routine.of("absent", Timing.once(start))))
        .hasMessageContaining("no workflow 'absent'");
    assertThatThrownBy(() -> create(Routine.of("pull", Timing.every("often", start))))
        .hasMessageContaining("'often' is no period");
    assertThatThrownBy(() -> create(Routine.of("pull", Timing.every("0 days", start))))
        .hasMessageContaining("1 or more");
    assertThat(schedules()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2 weeks | mo th |                             | 01-03 01-14 01-17
          1 month | l-fr  |                             | 01-25 02-22 03-29
          1 mo    | 2tu   |                             | 01-08 02-12 03-12
                  |       | FREQ=MONTHLY;BYMONTHDAY=-1  | 01-31 02-28 03-31
                  |       |                             | 01-01
          """)
  void timingsFollowTheCalendar(String recurrence, String weekdays, String rule, String days) {
    Instant since = Timing.timeOf("2030-01-01 03:00", Instant.EPOCH);
    Timing timing =
        new Timing(
            since,
            Optional.empty(),
            Optional.ofNullable(recurrence),
            Optional.empty(),
            weekdays == null ? List.of() : List.of(weekdays.split(" ")),
            Optional.ofNullable(rule));

    assertThat(
            timing
                .from(since)
                .limit(3)
                .map(time -> time.toString().replaceAll("2030-|T03:00:00Z", "")))
        .containsExactly(days.split(" ", -1));
  }
}
