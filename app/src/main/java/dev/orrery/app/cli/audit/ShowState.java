package dev.orrery.app.cli.audit;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.audit.Moment;
import dev.orrery.api.audit.Snapshot;
import dev.orrery.app.cli.session.Action;
import dev.orrery.app.cli.session.Session;
import dev.orrery.app.view.AuditViews;
import dev.orrery.app.view.Fields;
import dev.orrery.dsl.api.value.Value;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "state",
    description = "Show states, runtime properties and outputs as they were.",
    footer = "%n" + Times.HELP)
final class ShowState implements Action {
  @Mixin Subject subject;

  @Option(
      names = "--at",
      paramLabel = "POSITION|TIME",
      description = Times.MOMENT + " By default the latest.")
  String at = "latest";

  @Override
  public void run(Session session) {
    Times times = Times.local();
    Moment moment = times.moment(at);
    subject.examine(
        session,
        audit -> {
          Snapshot snapshot = audit.state(moment);
          session
              .results()
              .object(
                  session.results().json() ? AuditViews.of(snapshot) : outline(snapshot, times));
        });
  }

  private static Value.Dict outline(Snapshot snapshot, Times times) {
    Fields instances = new Fields();
    for (NodeInstanceInfo instance : snapshot.instances()) {
      Fields fields = new Fields().text("state", instance.state().label());
      instances.value(
          instance.id(),
          withAny(fields, "runtime properties", instance.runtimeProperties()).build());
    }
    DeploymentInfo deployment = snapshot.deployment();
    Fields all =
        new Fields()
            .text(
                "as of",
                "position %d, %s".formatted(snapshot.position(), times.show(snapshot.time())))
            .text("deployment", "%s (%s)".formatted(deployment.id(), deployment.state().label()));
    snapshot.execution().ifPresent(execution -> all.text("latest execution", words(execution)));
    all.value("node instances", instances.build());
    withAny(all, "outputs", snapshot.outputs().values());
    return withAny(all, "capabilities", snapshot.capabilities().values()).build();
  }

  private static Fields withAny(Fields fields, String name, Value.Dict values) {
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
