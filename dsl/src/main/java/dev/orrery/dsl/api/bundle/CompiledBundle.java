package dev.orrery.dsl.api.bundle;

import dev.orrery.dsl.api.Compiled;
import dev.orrery.dsl.api.plan.Plan;

/**
 * A compiled blueprint, with the files that an upload of it stores.
 *
 * @param bundle loses its unused inputs files and keys here, once
 */
public record CompiledBundle(Compiled compiled, Bundle bundle) {
  public CompiledBundle {
    bundle = PrivateFiles.withoutUnused(compiled, bundle);
  }

  public Plan plan() {
    return compiled.plan();
  }

  public String mainFileName() {
    return bundle.mainFile().getFileName().toString();
  }
}
