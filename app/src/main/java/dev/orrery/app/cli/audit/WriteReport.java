package dev.orrery.app.cli.audit;

import dev.orrery.app.cli.session.Action;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.app.cli.session.Session;
import dev.orrery.app.view.Fields;
import java.nio.file.Path;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "report", description = "Write the history as one HTML page, for people to read.")
final class WriteReport implements Action {
  @Mixin Subject subject;

  @Parameters(index = "1", paramLabel = "FILE.html", description = "The page to write or replace.")
  Path file;

  @Override
  public void run(Session session) {
    // A slip of the hand must not replace an export, or a blueprint, with a page.
    if (!file.toString().toLowerCase(Locale.ROOT).matches("(?s).*\\.html?")) {
      throw CommandFailure.usage(
          "the report's name must end in .html, and '" + file + "' does not");
    }
    subject.examine(
        session,
        audit -> {
          audit.report(file);
          session
              .results()
              .changed(
                  "Wrote the report on '%s' to %s".formatted(audit.deploymentId(), file),
                  new Fields()
                      .text("id", audit.deploymentId())
                      .text("file", file.toString())
                      .build());
        });
  }
}
