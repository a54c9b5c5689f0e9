package dev.orrery.app.cli.deployment;

import dev.orrery.api.Deployments;
import dev.orrery.api.Refusal;
import dev.orrery.api.list.Condition;
import dev.orrery.api.list.ListQuery;
import dev.orrery.api.list.ListedDeployment;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.ListOptions;
import dev.orrery.rest.view.FieldTable;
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

  private List<ListedDeployment> page(CliSession session) {
    List<Condition> own =
        ListOptions.anyOf(labels, ":", Condition.Operator.LABEL_ANY_OF, "--label reads KEY:VALUE");
    blueprint.ifPresent(id -> own.add(Condition.is("blueprint_id", id)));
    ListQuery query = options.query("id").and(own);
    return ListOptions.fetch(session, lists -> lists.deployments(query));
  }

  /** The paged list must first be brought up to date, which a full disk prevents. */
  private List<ListedDeployment> read(CliSession session) {
    try {
      return page(session);
    } catch (Refusal e) {
      if (e.reason() != Refusal.Reason.UNAVAILABLE
          || options.narrow()
          || blueprint.isPresent()
          || !labels.isEmpty()) {
        throw e;
      }
      Deployments all = session.engine().deployments();
      return session.await(all.list()).stream()
          .map(each -> session.await(ListedDeployment.of(all, each.id())))
          .toList();
    }
  }

  @Override
  public void run(CliSession session) {
    FieldTable<ListedDeployment> view = SharedViews.listedDeployment();
    if (!session.results().json()) {
      view.text("state", ListedDeployment::stateDisplay)
          .number("unavailable", each -> each.health().unavailable())
          .number("drifted", each -> each.health().drifted());
    }
    String[] columns = {
      "id", "blueprint_id", "state", "unavailable", "drifted", "created_at", "updated_at"
    };
    session.results().table(read(session), view::of, columns);
  }
}
