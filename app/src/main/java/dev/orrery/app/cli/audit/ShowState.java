package dev.orrery.app.cli.audit;

import dev.orrery.api.DeploymentHealth;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.audit.Audit;
import dev.orrery.api.audit.Moment;
import dev.orrery.api.audit.Snapshot;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.terminal.ResultPrinter;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.view.AuditViews;
import dev.orrery.rest.view.JsonBuilder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "state",
    description = "Show states, runtime properties and outputs as they were.",
    footer = "%n" + TimeText.HELP)
final class ShowState implements CliCommand {
  @Mixin AuditTarget target;

  @Option(
      names = "--at",
      paramLabel = "POSITION|TIME",
      description = TimeText.MOMENT + " By default the latest.")
  String at = "latest";

  @Override
  public void run(CliSession session) {
    TimeText times = TimeText.local();
    Moment moment = times.moment(at);
    Audit audit = target.open(session);
    Snapshot snapshot = session.compute(() -> audit.state(moment));
    ResultPrinter results = session.results();
    results.object(results.json() ? AuditViews.of(snapshot) : outline(snapshot, times));
  }

  private static Value.Dict outline(Snapshot snapshot, TimeText times) {
    JsonBuilder instances = new JsonBuilder();
    for (NodeInstanceInfo instance : snapshot.instances()) {
      JsonBuilder fields = new JsonBuilder().text("state", instance.state().label());
      instances.value(
          instance.id(),
          withAny(fields, "runtime properties", instance.runtimeProperties()).build());
    }
    DeploymentInfo deployment = snapshot.deployment();
    JsonBuilder all =
        new JsonBuilder()
            .text(
                "as of",
                "position %d, %s".formatted(snapshot.position(), times.show(snapshot.time())))
            .text(
                "deployment",
                "%s (%s)"
                    .formatted(
                        deployment.id(),
                        DeploymentHealth.of(snapshot.instances()).display(deployment.state())));
    snapshot.execution().ifPresent(execution -> all.text("latest execution", words(execution)));
    all.value("node instances", instances.build());
    withAny(all, "outputs", snapshot.outputs().values());
    return withAny(all, "capabilities", snapshot.capabilities().values()).build();
  }

  private static JsonBuilder withAny(JsonBuilder fields, String name, Value.Dict values) {
    return values.truthy() ? fields.value(name, values) : fields;
  }

  private static String words(ExecutionInfo execution) {
    return "%s by %s, %s (%s)"
        .formatted(
            execution.workflowId(),
            execution.createdBy(),
            execution.status().label(),
            execution.id());
  }
}
