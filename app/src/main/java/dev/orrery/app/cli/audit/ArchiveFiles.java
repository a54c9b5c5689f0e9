package dev.orrery.app.cli.audit;

import dev.orrery.api.audit.Audit;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.terminal.PrintableText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The option that puts archives in front of a history, as a mixin. */
final class ArchiveFiles {
  @Option(
      names = "--archive",
      paramLabel = "FILE",
      description = "Also read this archive of the earlier history. Repeat it for several.")
  List<Path> files = new ArrayList<>();

  Audit before(Audit audit, CliSession session) {
    Audit joined = files.isEmpty() ? audit : session.compute(() -> audit.withArchives(files));
    session
        .compute(joined::archive)
        .ifPresent(
            last ->
                session
                    .terminal()
                    .note(
                        PrintableText.line(
                            "Not read: %s. Give it with --archive.".formatted(last.describe()))));
    return joined;
  }
}
