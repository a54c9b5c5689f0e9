package dev.orrery.app.cli.audit;

import dev.orrery.api.Activity;
import dev.orrery.api.audit.Audit;
import dev.orrery.api.audit.AuditEvent;
import dev.orrery.api.audit.Inheritance;
import dev.orrery.api.audit.PropertyWrite;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.terminal.PrintableText;
import dev.orrery.app.terminal.StreamingPrinter;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.rest.view.AuditViews;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "why", description = "Show each value of a runtime property, and what wrote it.")
final class ShowWhy implements CliCommand {
  @Mixin AuditTarget target;

  @Parameters(
      index = "1",
      paramLabel = "INSTANCE",
      description = "A node instance, or a node that has only one.")
  String instance;

  @Parameters(
      index = "2",
      paramLabel = "PROPERTY",
      description = "Its name, or a path into it such as db.ports[0].")
  String property;

  @Override
  public void run(CliSession session) {
    TimeText times = TimeText.local();
    Audit audit = target.open(session);
    StreamingPrinter<PropertyWrite> printer =
        new StreamingPrinter<>(
            session.results(), AuditViews.write()::of, write -> lines(write, times));
    session.perform(() -> read(audit, printer));
    printer.end(
        PrintableText.line(
            "'%s' never had a runtime property '%s'.".formatted(instance, property)));
  }

  /** A key may itself hold a dot, and then it wins over the path. */
  private void read(Audit audit, Consumer<PropertyWrite> reader) {
    ValuePath key = ValuePath.of(property);
    ValuePath path = ValuePath.parse(property);
    AtomicBoolean found = new AtomicBoolean();
    audit.why(instance, key, reader.andThen(any -> found.set(true)));
    if (!found.get() && !path.equals(key)) {
      audit.why(instance, path, reader);
    }
  }

  private static String lines(PropertyWrite write, TimeText times) {
    AuditEvent event = write.event();
    Activity activity = event.activity();
    String writer =
        activity
            .operation()
            .map(operation -> operation + ", attempt " + event.attempt().orElseThrow())
            .orElse("set outright");
    String cause =
        "%s, in %s by %s (execution %s)"
            .formatted(
                writer,
                write.workflowId(),
                event.requestedBy().orElseThrow(),
                activity.executionId().orElseThrow());
    return "%6d  %s  ".formatted(event.row().position(), times.show(activity.time()))
        + write.value().map(ValueJson::write).orElse("(removed)")
        + "\n        "
        + PrintableText.line(cause)
        + write.inherited().stream()
            .map(from -> ("\n" + lines(from, times)).replace("\n", "\n        "))
            .collect(Collectors.joining());
  }

  private static String lines(Inheritance from, TimeText times) {
    String what = from.section().label() + (from.path().steps().isEmpty() ? "" : "." + from.path());
    StringBuilder lines =
        new StringBuilder(
            PrintableText.line(
                "inherited from %s of the deployment '%s'".formatted(what, from.deploymentId())));
    if (from.sources().isEmpty()) {
      lines.append(", whose history is not here");
    }
    for (Inheritance.Source source : from.sources().orElse(List.of())) {
      lines
          .append('\n')
          .append(
              PrintableText.line(
                  "which read %s of %s:".formatted(source.property(), source.instanceId())))
          .append('\n')
          .append(lines(source.write(), times));
    }
    return lines.toString();
  }
}
