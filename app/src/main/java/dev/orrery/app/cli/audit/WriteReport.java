package dev.orrery.app.cli.audit;

import dev.orrery.api.audit.Audit;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.rest.view.JsonBuilder;
import java.nio.file.Path;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "report", description = "Write the history as one HTML page, for people to read.")
final class WriteReport implements CliCommand {
  @Mixin AuditTarget target;

  @Parameters(index = "1", paramLabel = "FILE.html", description = "The page to write or replace.")
  Path file;

  @Override
  public void run(CliSession session) {
    // A slip of the hand must not replace an export, or a blueprint, with a page.
    if (!file.toString().toLowerCase(Locale.ROOT).matches("(?s).*\\.html?")) {
      throw CommandFailure.usage(
          "the report's name must end in .html, and '" + file + "' does not");
    }
    Audit audit = target.open(session);
    session.perform(() -> audit.report(file));
    session
        .results()
        .changed(
            "Wrote the report on '%s' to %s".formatted(audit.deploymentId(), file),
            new JsonBuilder()
                .text("id", audit.deploymentId())
                .text("file", file.toString())
                .build());
  }
}
