package dev.orrery.api.update;

import dev.orrery.dsl.api.value.Value;
import java.util.List;

/**
 * What an update will do, as far as that is known before anything runs.
 *
 * @param steps how the plan changes
 * @param instances those that anything is done with, the removed ones last
 * @param notes what else a person should know, a sentence each
 */
public record UpdatePreview(
    String deploymentId,
    String oldBlueprintId,
    String newBlueprintId,
    Value.Dict oldInputs,
    Value.Dict newInputs,
    List<PlanChange> steps,
    List<FileChange> files,
    List<InstanceChange> instances,
    List<LinkChange> links,
    List<String> notes) {

  public UpdatePreview {
    steps = List.copyOf(steps);
    files = List.copyOf(files);
    instances = List.copyOf(instances);
    links = List.copyOf(links);
    notes = List.copyOf(notes);
  }

  /** Whether the deployment has this plan and these files already, and no instance is owed work. */
  public boolean changesNothing() {
    return steps.isEmpty() && files.isEmpty() && instances.isEmpty() && links.isEmpty();
  }
}
