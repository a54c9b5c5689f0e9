package dev.orrery.app.cli.deployment;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.list.Condition;
import dev.orrery.api.list.ListQuery;
import dev.orrery.api.list.ListedDeployment;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.ListOptions;
import dev.orrery.rest.view.SharedViews;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "list", description = "List the deployments.")
final class ListDeployments implements CliCommand {
  @Option(
      names = {"-b", "--blueprint-id"},
      paramLabel = "BLUEPRINT",
      description = "Only the deployments of this blueprint.")
  Optional<String> blueprint = Optional.empty();

  @Option(
      names = "--label",
      paramLabel = "KEY:VALUE",
      description = "Only those with this label. Repeat a key for any of several values.")
  List<String> labels = new ArrayList<>();

  @Mixin ListOptions options;

  private List<DeploymentInfo> page(CliSession session) {
    List<Condition> own =
        ListOptions.anyOf(labels, ":", Condition.Operator.LABEL_ANY_OF, "--label reads KEY:VALUE");
    blueprint.ifPresent(id -> own.add(Condition.is("blueprint_id", id)));
    ListQuery query = options.query("id").and(own);
    return ListOptions.fetch(session, lists -> lists.deployments(query)).stream()
        .map(ListedDeployment::info)
        .toList();
  }

  @Override
  public void run(CliSession session) {
    // The catalog's list needs no write, so it works even on a full disk.
    List<DeploymentInfo> deployments =
        options.narrow() || blueprint.isPresent() || !labels.isEmpty()
            ? page(session)
            : session.list(engine -> engine.deployments().list());
    String[] columns = {"id", "blueprint_id", "state", "created_at", "updated_at"};
    session.results().table(deployments, SharedViews.deployment()::of, columns);
  }
}
