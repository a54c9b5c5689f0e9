package dev.orrery.app.cli.audit;

import dev.orrery.api.audit.Audit;
import dev.orrery.api.audit.BlueprintDifference;
import dev.orrery.api.audit.Difference;
import dev.orrery.api.audit.Differences;
import dev.orrery.api.audit.Moment;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.terminal.PrintableText;
import dev.orrery.app.terminal.StreamingPrinter;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.rest.view.AuditViews;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "diff",
    description =
        "Show what changed between two positions or times: state, inputs, plan and files.",
    footer = "%n" + TimeText.HELP)
final class ShowDiff implements CliCommand {
  @Mixin AuditTarget target;

  @Parameters(index = "1", paramLabel = "FROM", description = TimeText.MOMENT)
  String from;

  @Parameters(
      index = "2",
      arity = "0..1",
      paramLabel = "TO",
      description = "Likewise; by default the latest.")
  String to = "latest";

  private record Entry(Value json, String text) {}

  @Override
  public void run(CliSession session) {
    TimeText times = TimeText.local();
    Moment start = times.moment(from);
    Moment end = times.moment(to);
    Audit audit = target.open(session);
    var printer = new StreamingPrinter<>(session.results(), Entry::json, Entry::text);
    session.perform(
        () -> {
          Differences all = audit.compare(start, end);
          all.values().forEach(it -> printer.accept(new Entry(AuditViews.of(it), line(it))));
          all.blueprint().forEach(it -> printer.accept(new Entry(AuditViews.of(it), lines(it))));
        });
    printer.end("Nothing changed in states, properties, inputs, outputs, the plan or the files.");
  }

  private static String line(Difference difference) {
    String owner = difference.instanceId().orElse("deployment");
    String what =
        switch (difference.kind()) {
          case STATE -> owner + " state";
          case RUNTIME_PROPERTY -> owner + " property " + difference.path();
          case INPUT, OUTPUT, CAPABILITY -> difference.kind().label() + " " + difference.path();
        };
    Function<Value, String> show =
        difference.kind() == Difference.Kind.STATE ? Value::display : ValueJson::write;
    return line(what, difference.before().map(show), difference.after().map(show));
  }

  private static String line(String what, Optional<String> before, Optional<String> after) {
    return PrintableText.line(
        "%s: %s -> %s".formatted(what, before.orElse("(none)"), after.orElse("(none)")));
  }

  private static String lines(BlueprintDifference difference) {
    String what =
        difference.path().steps().isEmpty()
            ? "files"
            : difference.kind().label() + " " + difference.path();
    if (difference.kind() == BlueprintDifference.Kind.PLAN && difference.textDiff().isEmpty()) {
      return line(
          what,
          difference.before().map(ValueJson::write),
          difference.after().map(ValueJson::write));
    }
    String note = difference.note().map(why -> " (" + why + ")").orElse("");
    String diff = difference.textDiff().map(PrintableText::lines).orElse("");
    return PrintableText.line(what + ": " + difference.verb() + note)
        + diff.lines().map(line -> "\n    " + line).collect(Collectors.joining());
  }
}
