package dev.orrery.api;

import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.imports.StoredImports;
import dev.orrery.dsl.api.plan.Plan;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** Uploaded blueprints. */
public interface Blueprints {
  /**
   * Compiles a blueprint and stores it with its files. A wrong one fails with {@link InvalidInput}
   * and stores nothing.
   */
  CompletionStage<Accepted<BlueprintInfo>> upload(
      String id, Bundle bundle, @RequestedBy String requestedBy);

  /** Compiles a blueprint as {@link #upload} would, and stores nothing. */
  CompletionStage<Accepted<Plan>> validate(Bundle bundle);

  CompletionStage<List<BlueprintInfo>> list();

  CompletionStage<BlueprintInfo> get(String id);

  CompletionStage<Plan> plan(String id);

  /** These blueprints, for the {@code blueprint:} imports of a compiler or a simulation. */
  StoredImports forImport();

  /** Refused while a deployment of it exists. */
  CompletionStage<Void> delete(String id);
}
