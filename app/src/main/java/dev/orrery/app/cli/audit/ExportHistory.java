package dev.orrery.app.cli.audit;

import dev.orrery.api.audit.Audit;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.rest.view.JsonBuilder;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "export",
    description = "Write the history to one file, which every audit command takes.")
final class ExportHistory implements CliCommand {
  @Mixin AuditTarget target;

  @Parameters(
      index = "1",
      paramLabel = "FILE",
      description = "Where to write it, such as shop.jsonl.")
  Path file;

  @Override
  public void run(CliSession session) {
    Audit audit = target.open(session);
    session.perform(() -> audit.export(file));
    session
        .results()
        .changed(
            "Exported the history of '%s' to %s".formatted(audit.deploymentId(), file),
            new JsonBuilder()
                .text("id", audit.deploymentId())
                .text("file", file.toString())
                .build());
  }
}
