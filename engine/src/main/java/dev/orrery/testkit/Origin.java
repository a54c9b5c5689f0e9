package dev.orrery.testkit;

import dev.orrery.api.Arguments;
import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Audit;
import dev.orrery.api.audit.EventFilter;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.virtual.MemoryStorage;
import dev.orrery.engine.virtual.Sandbox;
import java.util.Map;

/** Where a simulated deployment comes from. */
sealed interface Origin {
  String deploymentId();

  /** A store that holds whatever history the deployment has. */
  MemoryStorage history();

  /** Has the engine make the deployment, unless its history holds it. */
  void deploy(Sandbox sandbox, Arguments inputs);

  /** A new deployment of a blueprint. */
  record Blueprint(Bundle bundle) implements Origin {
    @Override
    public String deploymentId() {
      return "simulated";
    }

    @Override
    public MemoryStorage history() {
      return new MemoryStorage();
    }

    @Override
    public void deploy(Sandbox sandbox, Arguments inputs) {
      sandbox.await(
          orrery -> orrery.deployments().apply(deploymentId(), bundle, inputs, Trial.USER));
    }
  }

  /** A copy of a real deployment. */
  record Copy(Audit audit) implements Origin {
    @Override
    public String deploymentId() {
      return audit.deploymentId();
    }

    @Override
    public MemoryStorage history() {
      MemoryStorage storage = new MemoryStorage(audit::content);
      // Not the raw rows: this way a missing event stops the copy.
      audit.events(EventFilter.ALL, event -> storage.restore(event.row()));
      return storage;
    }

    @Override
    public void deploy(Sandbox sandbox, Arguments inputs) {
      if (inputs.typedBy(Map.of()).truthy()) {
        throw new Refusal(Refusal.Reason.INVALID, "a rehearsal keeps the deployment's own inputs");
      }
      if (sandbox.storage().catalog().deployment(deploymentId()).isEmpty()) {
        throw Deployment.missing(deploymentId());
      }
    }
  }
}
