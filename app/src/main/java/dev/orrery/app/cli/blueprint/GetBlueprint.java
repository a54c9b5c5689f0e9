package dev.orrery.app.cli.blueprint;

import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.Blueprints;
import dev.orrery.app.cli.session.Action;
import dev.orrery.app.cli.session.Session;
import dev.orrery.app.view.Views;
import dev.orrery.dsl.api.CloudifyJson;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.value.Value;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "get", description = "Show a blueprint and its plan.")
final class GetBlueprint implements Action {
  @Parameters(paramLabel = "ID", description = "The blueprint.")
  String id;

  @Override
  public void run(Session session) {
    Blueprints blueprints = session.engine().blueprints();
    BlueprintInfo blueprint = session.await(blueprints.get(id));
    Plan plan = session.await(blueprints.plan(id));
    Value.Dict shown =
        session.results().json()
            ? CloudifyJson.of(plan)
            : PlanOutline.of(plan).without("description");
    session.results().object(Views.of(blueprint).with("plan", shown));
  }
}
