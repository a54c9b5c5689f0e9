package dev.orrery.app.cli.blueprint;

import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.Blueprints;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.dsl.api.CloudifyJson;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.view.JsonViews;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "get", description = "Show a blueprint and its plan.")
final class GetBlueprint implements CliCommand {
  @Parameters(paramLabel = "ID", description = "The blueprint.")
  String id;

  @Override
  public void run(CliSession session) {
    Blueprints blueprints = session.engine().blueprints();
    BlueprintInfo blueprint = session.await(blueprints.get(id));
    Plan plan = session.await(blueprints.plan(id));
    Value.Dict shown =
        session.results().json()
            ? CloudifyJson.of(plan)
            : PlanOutline.of(plan).without("description");
    session.results().object(JsonViews.of(blueprint).with("plan", shown));
  }
}
