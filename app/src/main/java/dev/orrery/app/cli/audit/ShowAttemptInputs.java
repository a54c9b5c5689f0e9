package dev.orrery.app.cli.audit;

import dev.orrery.api.audit.AttemptInputs;
import dev.orrery.api.audit.Audit;
import dev.orrery.api.audit.AuditEvent;
import dev.orrery.api.audit.EventFilter;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.terminal.ActivityLines;
import dev.orrery.app.terminal.PrintableText;
import dev.orrery.app.terminal.StreamingPrinter;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.rest.view.AuditViews;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "inputs",
    description = "Show the inputs that each attempt of an operation was given.")
final class ShowAttemptInputs implements CliCommand {
  @Mixin AuditTarget target;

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

  @Override
  public void run(CliSession session) {
    var filter =
        new EventFilter(execution, instance, List.of(), Optional.empty(), Optional.empty());
    Audit audit = target.open(session);
    var printer =
        new StreamingPrinter<>(
            session.results(), AuditViews.inputs()::of, ShowAttemptInputs::lines);
    session.perform(() -> audit.inputs(filter, printer));
    printer.end("No attempt matches.");
  }

  private static String lines(AttemptInputs attempt) {
    AuditEvent start = attempt.start();
    return "%6d  %s".formatted(start.row().position(), ActivityLines.withDate(start.activity()))
        + Stream.concat(
                attempt.values().entries().entrySet().stream()
                    .map(input -> input.getKey() + ": " + ValueJson.write(input.getValue())),
                attempt.unknown().stream().map(name -> name + ": (not recorded)"))
            .map(line -> "\n          " + PrintableText.line(line))
            .collect(Collectors.joining());
  }
}
