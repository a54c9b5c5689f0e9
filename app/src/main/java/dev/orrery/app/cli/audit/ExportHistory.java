package dev.orrery.app.cli.audit;

import dev.orrery.api.audit.Audit;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.rest.view.JsonBuilder;
import java.nio.file.Path;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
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

  @Option(
      names = "--with-files",
      description = "Also the blueprints' files, as they were written. It needs the role operator.")
  boolean withFiles;

  @Override
  public void run(CliSession session) {
    Audit audit = target.open(session);
    Consumer<Path> export = withFiles ? audit::exportWithFiles : audit::export;
    session.perform(() -> export.accept(file));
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
