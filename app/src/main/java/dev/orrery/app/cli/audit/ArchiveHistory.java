package dev.orrery.app.cli.audit;

import dev.orrery.api.audit.Archive;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.rest.view.JsonBuilder;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "archive",
    description = "Move the older history to a new export, and free its rows in the store.",
    footer = "%n" + TimeText.HELP)
final class ArchiveHistory implements CliCommand {
  @Parameters(index = "0", paramLabel = "ID", description = "The deployment.")
  String id;

  @Parameters(
      index = "1",
      paramLabel = "FILE",
      description = "A new file, which will be the only copy of that history.")
  Path file;

  @Option(names = "--before", paramLabel = "TIME", description = "Only the history before this.")
  Optional<String> before = Optional.empty();

  @Option(
      names = "--keep-days",
      paramLabel = "DAYS",
      description = "Keep the history of the last so many days in the store.")
  Optional<Integer> keepDays = Optional.empty();

  @Override
  public void run(CliSession session) {
    Instant limit = limit(session);
    Optional<Archive> archive =
        session.compute(() -> Archive.create(session.engine(), id, limit, file, session.user()));
    JsonBuilder json =
        new JsonBuilder().text("id", id).number("events", archive.map(Archive::events).orElse(0L));
    if (archive.isEmpty()) {
      session
          .results()
          .changed("'%s' has no history that old; no file was written".formatted(id), json.build());
      return;
    }
    Archive made = archive.get();
    session
        .results()
        .changed(
            "Moved %d events of '%s', up to %s, to %s\nThis file is now their only copy. Its SHA-256 is %s"
                .formatted(
                    made.events(), id, TimeText.local().show(made.until()), file, made.export()),
            json.text("file", file.toString())
                .text("sha256", made.export().hex())
                .text("seal", made.seal().hex())
                .time("until", made.until())
                .build());
  }

  private Instant limit(CliSession session) {
    if (before.isPresent() && keepDays.isPresent()) {
      throw AuditCommands.wrongUsage("give --before or --keep-days, not both", session);
    }
    if (keepDays.orElse(0) < 0) {
      throw AuditCommands.wrongUsage("--keep-days must not be negative", session);
    }
    return before
        .map(TimeText.local()::time)
        .or(() -> keepDays.map(days -> Instant.now().minus(Duration.ofDays(days))))
        .orElse(Instant.MAX);
  }
}
