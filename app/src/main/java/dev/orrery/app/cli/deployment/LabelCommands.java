package dev.orrery.app.cli.deployment;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.Deployments;
import dev.orrery.api.Label;
import dev.orrery.api.Refusal;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.LabelText;
import dev.orrery.rest.view.SharedViews;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "labels",
    description = "List, add and delete a deployment's labels.",
    subcommands = {LabelCommands.Show.class, LabelCommands.Add.class, LabelCommands.Delete.class})
final class LabelCommands {
  @Command(name = "list", description = "List a deployment's labels.")
  static final class Show implements CliCommand {
    @Parameters(paramLabel = "ID", description = "The deployment.")
    String id;

    @Override
    public void run(CliSession session) {
      List<Label> labels = session.await(session.engine().deployments().get(id)).labels();
      session.results().table(labels, SharedViews.label()::of, "key", "value");
    }
  }

  @Command(name = "add", description = "Add labels to a deployment.")
  static final class Add implements CliCommand {
    @Parameters(index = "0", paramLabel = "KEY:VALUE,...", description = "The labels.")
    String labels;

    @Parameters(index = "1", paramLabel = "ID", description = "The deployment.")
    String id;

    @Override
    public void run(CliSession session) {
      List<Label> added = LabelText.labels(List.of(labels));
      report(session, session.engine().deployments().addLabels(id, added, session.user()));
    }
  }

  @Command(name = "delete", description = "Take labels from a deployment.")
  static final class Delete implements CliCommand {
    @Parameters(
        index = "0",
        paramLabel = "KEY[:VALUE],...",
        description = "The labels. A key alone stands for all its values.")
    String labels;

    @Parameters(index = "1", paramLabel = "ID", description = "The deployment.")
    String id;

    @Override
    public void run(CliSession session) {
      Deployments deployments = session.engine().deployments();
      List<Label> present = session.await(deployments.get(id)).labels();
      List<Label> removed = new ArrayList<>();
      for (LabelText.Item item : LabelText.items(List.of(labels))) {
        if (!removed.addAll(present.stream().filter(item::matches).toList())) {
          throw Refusal.notFound("the deployment '%s' has no label '%s'".formatted(id, item));
        }
      }
      report(session, deployments.removeLabels(id, removed, session.user()));
    }
  }

  private static void report(CliSession session, CompletionStage<DeploymentInfo> change) {
    DeploymentInfo after = session.await(change);
    String labels = after.labels().stream().map(Label::toString).collect(Collectors.joining(", "));
    session
        .results()
        .changed(
            "Labels of %s: %s".formatted(after.id(), labels.isEmpty() ? "none" : labels),
            SharedViews.deployment().of(after));
  }
}
