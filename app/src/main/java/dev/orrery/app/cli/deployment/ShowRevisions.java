package dev.orrery.app.cli.deployment;

import dev.orrery.api.update.RevisionInfo;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.rest.view.FieldTable;
import dev.orrery.rest.view.RevisionViews;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "history",
    description = "List a deployment's revisions: who made each, why, and how that ended.")
final class ShowRevisions implements CliCommand {
  @Parameters(paramLabel = "ID", description = "The deployment.")
  String id;

  @Override
  public void run(CliSession session) {
    FieldTable<RevisionInfo> fields = RevisionViews.revision();
    if (!session.results().json()) {
      fields.optional("changes", ShowRevisions::changesOf);
    }
    session
        .results()
        .table(
            session.await(session.engine().deployments().revisions(id)),
            fields::of,
            "revision",
            "created_at",
            "created_by",
            "blueprint_id",
            "changes",
            "outcome",
            "reason");
  }

  private static Optional<String> changesOf(RevisionInfo revision) {
    return revision
        .restores()
        .map(number -> "back to " + number)
        .or(
            () ->
                Optional.of(String.join(", ", revision.changes())).filter(text -> !text.isEmpty()));
  }
}
