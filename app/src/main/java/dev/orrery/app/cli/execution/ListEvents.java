package dev.orrery.app.cli.execution;

import dev.orrery.api.Activities;
import dev.orrery.api.Activity;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.app.cli.session.progress.ExecutionFollower;
import dev.orrery.app.terminal.ActivityLines;
import dev.orrery.app.terminal.StreamingPrinter;
import dev.orrery.app.terminal.Terminal;
import dev.orrery.rest.view.JsonViews;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "list", description = "List events and log lines, oldest first.")
final class ListEvents implements CliCommand {
  @Option(
      names = {"-d", "--deployment-id"},
      paramLabel = "ID",
      description = "The deployment.")
  Optional<String> deployment = Optional.empty();

  @Option(
      names = {"-e", "--execution-id"},
      paramLabel = "EXECUTION",
      description = "Only this execution.")
  Optional<String> execution = Optional.empty();

  @Option(
      names = {"--follow", "--tail"},
      description = "Go on until nothing runs.")
  boolean follow;

  @Override
  public void run(CliSession session) {
    String deploymentId = deploymentId(session);
    Terminal terminal = session.terminal();
    StreamingPrinter<Activity> printer =
        new StreamingPrinter<>(session.results(), JsonViews.event()::of, ActivityLines::withDate);
    // Each execution's list only grows at its end, so a count says what has been shown.
    Map<Optional<String>, Long> shown = new HashMap<>();
    boolean more;
    do {
      more = follow && unfinished(session, deploymentId).anyMatch(session::isRunElsewhere);
      Map<Optional<String>, Long> seen = new HashMap<>();
      read(
          session,
          deploymentId,
          each -> {
            if (seen.merge(each.executionId(), 1L, Long::sum)
                > shown.getOrDefault(each.executionId(), 0L)) {
              printer.accept(each);
              shown.merge(each.executionId(), 1L, Long::sum);
            }
          });
      if (more && terminal.flush()) {
        session.pause();
      }
    } while (more && terminal.flush());
    printer.end();
    if (follow
        && unfinished(session, deploymentId).anyMatch(each -> !session.isRunElsewhere(each))) {
      terminal.note(
          "Nothing is running. To finish what was cut off:\n  "
              + session.suggestions().command("resume"));
    }
  }

  private Stream<ExecutionInfo> unfinished(CliSession session, String deploymentId) {
    return new ExecutionFollower(session)
        .unfinished(deploymentId).stream()
            .filter(each -> execution.orElse(each.id()).equals(each.id()));
  }

  private String deploymentId(CliSession session) {
    if (execution.isEmpty()) {
      return deployment.orElseThrow(
          () -> CommandFailure.usage("events list needs -d ID or -e EXECUTION"));
    }
    String owner = session.await(session.engine().executions().get(execution.get())).deploymentId();
    if (!deployment.orElse(owner).equals(owner)) {
      throw CommandFailure.because(
          "execution '%s' belongs to deployment '%s'".formatted(execution.get(), owner));
    }
    return owner;
  }

  private void read(CliSession session, String deploymentId, Consumer<Activity> reader) {
    Activities activities = session.engine().activities();
    session.await(
        execution.isPresent()
            ? activities.readExecution(execution.get(), reader)
            : activities.read(deploymentId, reader));
  }
}
