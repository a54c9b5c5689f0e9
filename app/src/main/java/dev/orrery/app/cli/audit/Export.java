package dev.orrery.app.cli.audit;

import dev.orrery.app.cli.session.Action;
import dev.orrery.app.cli.session.Session;
import dev.orrery.app.view.Fields;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "export",
    description = "Write the history to one file, which every audit command takes.")
final class Export implements Action {
  @Mixin Subject subject;

  @Parameters(
      index = "1",
      paramLabel = "FILE",
      description = "Where to write it, such as shop.jsonl.")
  Path file;

  @Override
  public void run(Session session) {
    subject.examine(
        session,
        audit -> {
          audit.export(file);
          session
              .results()
              .changed(
                  "Exported the history of '%s' to %s".formatted(audit.deploymentId(), file),
                  new Fields()
                      .text("id", audit.deploymentId())
                      .text("file", file.toString())
                      .build());
        });
  }
}
