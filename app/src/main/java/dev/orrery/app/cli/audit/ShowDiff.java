package dev.orrery.app.cli.audit;

import dev.orrery.api.audit.Audit;
import dev.orrery.api.audit.Difference;
import dev.orrery.api.audit.Moment;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.terminal.PrintableText;
import dev.orrery.app.terminal.StreamingPrinter;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.rest.view.AuditViews;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "diff",
    description = "Show what changed between two positions or times.",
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

  @Override
  public void run(CliSession session) {
    TimeText times = TimeText.local();
    Moment start = times.moment(from);
    Moment end = times.moment(to);
    Audit audit = target.open(session);
    var printer = new StreamingPrinter<>(session.results(), AuditViews::of, ShowDiff::line);
    session.perform(() -> audit.diff(start, end).forEach(printer));
    printer.end("Nothing changed.");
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
    return PrintableText.line(
        "%s: %s -> %s"
            .formatted(
                what,
                difference.before().map(show).orElse("(none)"),
                difference.after().map(show).orElse("(none)")));
  }
}
