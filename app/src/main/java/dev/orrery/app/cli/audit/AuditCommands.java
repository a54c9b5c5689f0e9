package dev.orrery.app.cli.audit;

import dev.orrery.api.Activity;
import dev.orrery.api.audit.Audit;
import dev.orrery.api.audit.AuditEvent;
import dev.orrery.api.audit.EventFilter;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.app.terminal.ActivityLines;
import dev.orrery.app.terminal.PrintableText;
import dev.orrery.app.terminal.StreamingPrinter;
import dev.orrery.rest.view.AuditViews;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code audit ID}, and the parent of the other audit commands. */
@Command(
    name = "audit",
    description = "Show a deployment's history; replay, verify or export it.",
    customSynopsis = {
      "orrery audit ID [OPTIONS]",
      "       orrery audit --all [OPTIONS]",
      "       orrery audit COMMAND ID ..."
    },
    footer = "%n" + TimeText.HELP,
    subcommands = {
      ShowState.class,
      ShowDiff.class,
      ShowWhy.class,
      ShowAttemptInputs.class,
      VerifyHistory.class,
      ReplayExecutions.class,
      ExportHistory.class,
      ArchiveHistory.class,
      WriteReport.class
    })
public final class AuditCommands implements CliCommand {
  @Parameters(index = "0", arity = "0..1", paramLabel = "ID", description = AuditTarget.DESCRIPTION)
  Optional<String> name = Optional.empty();

  /** More words mean that the first was a mistyped command. */
  @Parameters(index = "1..*", hidden = true)
  List<String> rest = new ArrayList<>();

  @Option(
      names = {"-e", "--execution-id", "--execution"},
      paramLabel = "EXECUTION",
      description = "Only this execution.")
  Optional<String> execution = Optional.empty();

  @Option(
      names = {"-n", "--instance"},
      paramLabel = "INSTANCE",
      description = "Only this instance, or this node's instances.")
  Optional<String> instance = Optional.empty();

  @Option(
      names = {"-t", "--type"},
      split = ",",
      paramLabel = "TYPE",
      description = "Only these event types, such as operation-failed.")
  List<String> types = new ArrayList<>();

  @Option(names = "--since", paramLabel = "TIME", description = "Only from this time on.")
  Optional<String> since = Optional.empty();

  @Option(names = "--until", paramLabel = "TIME", description = "Only up to this time.")
  Optional<String> until = Optional.empty();

  @Mixin ArchiveFiles archives;

  @Mixin RecordOptions whole;

  @Override
  public void run(CliSession session) {
    if (whole.all) {
      listRecord(session);
    } else if (whole.hasFilter()) {
      throw wrongUsage("--by and --kind need --all", session);
    } else {
      listHistory(session);
    }
  }

  private void listRecord(CliSession session) {
    if (!types.isEmpty() || Stream.of(name, execution, instance).anyMatch(Optional::isPresent)) {
      throw wrongUsage("--all takes no ID, and only --by, --kind, --since and --until", session);
    }
    TimeText times = TimeText.local();
    whole.list(since.map(times::time), until.map(times::time), session);
  }

  private void listHistory(CliSession session) {
    String subject =
        name.orElseThrow(() -> wrongUsage("audit needs a deployment's ID or an export", session));
    if (!rest.isEmpty()) {
      throw wrongUsage("unknown command '" + subject + "'", session);
    }
    TimeText times = TimeText.local();
    EventFilter filter =
        new EventFilter(execution, instance, types, since.map(times::time), until.map(times::time));
    Audit audit = archives.before(AuditTarget.open(subject, session), session);
    var printer =
        new StreamingPrinter<>(session.results(), AuditViews.event()::of, AuditCommands::line);
    session.perform(() -> audit.events(filter, printer));
    printer.end("No event matches.");
  }

  static CommandFailure wrongUsage(String problem, CliSession session) {
    return CommandFailure.usage(
        problem + "\nSee '" + session.suggestions().command("audit", "--help") + "'.");
  }

  /** Whether it was given anything that only {@code audit ID} takes. */
  boolean hasArguments() {
    return !types.isEmpty()
        || whole.all
        || whole.hasFilter()
        || !archives.files.isEmpty()
        || Stream.of(name, execution, instance, since, until).anyMatch(Optional::isPresent);
  }

  private static String line(AuditEvent event) {
    Activity activity = event.activity();
    String setter =
        activity
            .state()
            .flatMap(any -> event.requestedBy())
            .map(user -> " (set by " + user + ")")
            .orElse("");
    String execution =
        activity.type().equals("execution-started")
            ? " (execution " + activity.executionId().orElseThrow() + ")"
            : "";
    return "%6d  %s%s"
        .formatted(
            event.row().position(),
            ActivityLines.withDate(activity),
            PrintableText.line(setter + execution));
  }
}
