package dev.orrery.engine.deployment;

import dev.orrery.api.Digest;
import dev.orrery.engine.store.content.PlanRevision;
import dev.orrery.spi.workflow.BlueprintVersion;

/**
 * What a deployment is made of, by digest. It never recompiles, so nothing but a journaled event
 * changes what it means.
 *
 * @param plan the compiled blueprint, before inputs
 * @param topology the plan with its inputs and instances
 * @param files the list of the blueprint's files
 */
public record Revision(String blueprintId, Digest plan, Digest topology, Digest files) {
  public BlueprintVersion blueprint() {
    return new BlueprintVersion(blueprintId, plan, files);
  }

  public PlanRevision ofPlan() {
    return new PlanRevision(blueprint(), topology);
  }
}
