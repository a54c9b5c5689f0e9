package dev.orrery.rest.view;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.update.FileChange;
import dev.orrery.api.update.InstanceChange;
import dev.orrery.api.update.LinkChange;
import dev.orrery.api.update.PlanChange;
import dev.orrery.api.update.UpdatePreview;
import dev.orrery.dsl.api.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** An update as JSON: Cloudify's fields, and then what is done with each instance. */
public final class UpdateViews {

  private static final int RELATIONSHIP_INDEX = 3;

  private UpdateViews() {}

  public static Value.Dict of(UpdatePreview preview) {
    return fields(preview, "preview", Optional.empty());
  }

  /** An update that has ended. */
  public static Value.Dict of(UpdatePreview preview, ExecutionInfo ended) {
    return fields(preview, stateOf(ended), Optional.of(ended.id()));
  }

  public static String stateOf(ExecutionInfo update) {
    if (!update.status().hasEnded()) {
      return "executing_workflow";
    }
    return update.status() == ExecutionStatus.TERMINATED ? "successful" : "failed";
  }

  private static Value.Dict fields(
      UpdatePreview preview, String state, Optional<String> executionId) {
    return new JsonBuilder()
        .text("deployment_id", preview.deploymentId())
        .text("state", state)
        .text("execution_id", executionId)
        .text("old_blueprint_id", preview.oldBlueprintId())
        .text("new_blueprint_id", preview.newBlueprintId())
        .value("old_inputs", preview.oldInputs())
        .value("new_inputs", preview.newInputs())
        .list("steps", preview.steps(), step()::of)
        .list("files", preview.files(), UpdateViews::of)
        .list("node_instances", preview.instances(), UpdateViews::of)
        .list("relationships", preview.links(), UpdateViews::of)
        .list("notes", preview.notes(), Value::of)
        .build();
  }

  public static FieldTable<PlanChange> step() {
    return new FieldTable<PlanChange>()
        .text("action", each -> each.kind().label())
        .text("entity_type", each -> each.entity().label())
        .value("entity_id", UpdateViews::pathOf)
        .value("before", each -> each.before().orElseGet(Value::none))
        .value("after", each -> each.after().orElseGet(Value::none));
  }

  private static Value pathOf(PlanChange step) {
    List<Value> path = new ArrayList<>(step.path().stream().map(Value::of).toList());
    if (path.size() > RELATIONSHIP_INDEX && step.path().get(2).equals("relationships")) {
      path.set(RELATIONSHIP_INDEX, Value.of(Long.parseLong(step.path().get(RELATIONSHIP_INDEX))));
    }
    return new Value.Items(path);
  }

  private static Value of(FileChange file) {
    return new JsonBuilder().text("action", file.kind().label()).text("path", file.path()).build();
  }

  private static Value of(InstanceChange change) {
    return new JsonBuilder()
        .text("action", change.treatment().label())
        .text("id", change.instance())
        .text("node_id", change.nodeId())
        .text("reason", change.reason())
        .build();
  }

  private static Value of(LinkChange link) {
    return new JsonBuilder()
        .text("action", link.kind().label())
        .text("source_id", link.source())
        .text("target_id", link.target())
        .text("type", link.type())
        .build();
  }
}
