package dev.orrery.app.cli.deployment;

import dev.orrery.api.Arguments;
import dev.orrery.api.ExecutionLimits;
import dev.orrery.api.schedule.Routine;
import dev.orrery.api.schedule.ScheduleInfo;
import dev.orrery.api.schedule.Schedules;
import dev.orrery.api.schedule.Timing;
import dev.orrery.app.cli.options.LimitOptions;
import dev.orrery.app.cli.options.ParametersOption;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.rest.view.FieldTable;
import dev.orrery.rest.view.JsonViews;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "schedule",
    description = "Have a server start a deployment's workflows by the clock.",
    subcommands = {
      ScheduleCommands.Create.class,
      ScheduleCommands.ShowAll.class,
      ScheduleCommands.Enable.class,
      ScheduleCommands.Disable.class,
      ScheduleCommands.Delete.class
    })
final class ScheduleCommands {
  /** One schedule, as a mixin. */
  static final class ScheduleName {
    @Parameters(index = "0", paramLabel = "ID", description = "The deployment.")
    String deployment;

    @Parameters(index = "1", paramLabel = "NAME", description = "The schedule.")
    String name;

    void enable(boolean wanted, CliSession session) {
      Schedules schedules = session.engine().schedules();
      Routine routine =
          session.await(schedules.get(deployment, name)).routine().withEnabled(wanted);
      report(wanted ? "Enabled" : "Disabled", schedules.update(deployment, name, routine), session);
    }
  }

  private static void report(
      String done, CompletionStage<ScheduleInfo> change, CliSession session) {
    ScheduleInfo schedule = session.await(change);
    String next =
        schedule.next().map(time -> "; it is next due at " + FieldTable.timeOf(time)).orElse("");
    session
        .results()
        .changed(done + " schedule " + schedule.id() + next, view(session).of(schedule));
  }

  /** Only JSON shows the limits, each of which takes a call. */
  private static FieldTable<ScheduleInfo> view(CliSession session) {
    Function<ScheduleInfo, ExecutionLimits> limits =
        each -> session.await(session.engine().schedules().limits(each.deploymentId(), each.id()));
    return session.results().json()
        ? JsonViews.schedule().value("limits", each -> JsonViews.limits().of(limits.apply(each)))
        : JsonViews.schedule();
  }

  @Command(
      name = "create",
      description = "Add a schedule. A time reads like '2030-01-31 18:00', or like +4h from now.")
  static final class Create implements CliCommand {
    @Parameters(index = "0", paramLabel = "ID", description = "The deployment.")
    String deployment;

    @Parameters(index = "1", paramLabel = "WORKFLOW", description = "The workflow, such as heal.")
    String workflow;

    @Option(
        names = {"-n", "--schedule-name"},
        paramLabel = "NAME",
        description = "Its name (default: the workflow's).")
    Optional<String> name = Optional.empty();

    @Option(
        names = {"-s", "--since"},
        paramLabel = "TIME",
        description = "The first time (default: now).")
    String since = "+0min";

    @Option(
        names = {"-u", "--until"},
        paramLabel = "TIME",
        description = "No time after this.")
    Optional<String> until = Optional.empty();

    @Option(
        names = "--tz",
        paramLabel = "ZONE",
        description = "The zone of its times and weekdays, such as Europe/Paris (default: UTC).")
    Optional<String> timezone = Optional.empty();

    @Option(
        names = {"-r", "--recurrence"},
        paramLabel = "PERIOD",
        description = "Such as '10 min' or '1 day' (default: once).")
    Optional<String> recurrence = Optional.empty();

    @Option(
        names = {"-c", "--count"},
        paramLabel = "N",
        description = "At most so many times.")
    Optional<Integer> count = Optional.empty();

    @Option(
        names = "--weekdays",
        paramLabel = "DAY",
        split = ",",
        description = "Only these, such as mo,th.")
    List<String> weekdays = new ArrayList<>();

    @Option(
        names = "--rrule",
        paramLabel = "RULE",
        description = "A rule of RFC 5545, in place of those three.")
    Optional<String> rule = Optional.empty();

    @Option(
        names = "--slip",
        paramLabel = "MINUTES",
        description = "How late a missed time may still run (default: 0).")
    int slip;

    @Option(names = "--stop-on-fail", description = "Disable it once an execution has failed.")
    boolean stopOnFail;

    @Mixin ParametersOption parameters;
    @Mixin LimitOptions limits;

    @Override
    public void run(CliSession session) {
      Instant now = Instant.now();
      ZoneId zone =
          timezone.map(Timing::zoneOf).or(() -> Timing.zoneIn(since)).orElse(ZoneOffset.UTC);
      Timing timing =
          new Timing(
              Timing.timeOf(since, now, zone),
              until.map(time -> Timing.timeOf(time, now, zone)),
              recurrence,
              count,
              weekdays,
              rule);
      Routine routine =
          Routine.of(workflow, timing.in(zone))
              .withSlip(Duration.ofMinutes(slip))
              .withStopOnFail(stopOnFail);
      Arguments given = parameters.assignments().read(session);
      Schedules schedules = session.engine().schedules();
      report(
          "Created",
          schedules.createWithLimits(
              deployment, name.orElse(workflow), routine, given, limits.read(), session.user()),
          session);
      if (!session.isRemote()) {
        session.terminal().note("Schedules fire only while 'serve' runs on this data folder.");
      }
    }
  }

  @Command(name = "list", description = "List schedules.")
  static final class ShowAll implements CliCommand {
    @Parameters(arity = "0..1", paramLabel = "ID", description = "The deployment (default: all).")
    Optional<String> deployment = Optional.empty();

    @Override
    public void run(CliSession session) {
      deployment.ifPresent(id -> session.await(session.engine().deployments().get(id)));
      List<ScheduleInfo> schedules =
          session.list(engine -> engine.schedules().list()).stream()
              .filter(each -> deployment.map(each.deploymentId()::equals).orElse(true))
              .toList();
      session
          .results()
          .table(
              schedules,
              view(session)::of,
              "id",
              "deployment_id",
              "workflow_id",
              "enabled",
              "next_occurrence",
              "problem");
    }
  }

  @Command(name = "enable", description = "Let a schedule fire again.")
  static final class Enable implements CliCommand {
    @Mixin ScheduleName schedule;

    @Override
    public void run(CliSession session) {
      schedule.enable(true, session);
    }
  }

  @Command(name = "disable", description = "Keep a schedule from firing.")
  static final class Disable implements CliCommand {
    @Mixin ScheduleName schedule;

    @Override
    public void run(CliSession session) {
      schedule.enable(false, session);
    }
  }

  @Command(name = "delete", description = "Delete a schedule.")
  static final class Delete implements CliCommand {
    @Mixin ScheduleName schedule;

    @Override
    public void run(CliSession session) {
      session.await(session.engine().schedules().delete(schedule.deployment, schedule.name));
      session.results().changed("Deleted schedule " + schedule.name, "id", schedule.name);
    }
  }
}
