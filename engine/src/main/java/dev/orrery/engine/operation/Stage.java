package dev.orrery.engine.operation;

import dev.orrery.dsl.api.RuntimeFacts;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.dsl.api.imports.ImportSettings;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.engine.plugin.Supplies;
import dev.orrery.engine.vault.KnownSecrets;
import dev.orrery.spi.plugin.Neighbourhood;
import dev.orrery.spi.plugin.PluginCode;
import dev.orrery.spi.workflow.Step;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * What all operations of one phase share.
 *
 * @param files the blueprint's files, by path
 * @param code each declared plugin's
 * @param outside adds all other facts to those about runtime properties
 * @param knownSecrets what to mask even where an attempt has not read it
 * @param earlier the same for each earlier revision that a step of the phase runs under
 */
public record Stage(
    String deploymentId,
    String blueprintId,
    String executionId,
    String workflowId,
    RetryPolicy retries,
    Layout layout,
    Function<String, Optional<FileContent>> files,
    ImportSettings imports,
    UnaryOperator<RuntimeFacts> outside,
    Secrecy secrecy,
    KnownSecrets knownSecrets,
    Function<String, Optional<PluginCode>> code,
    Supplies supplies,
    Function<Call, Neighbourhood> neighbours,
    Map<PlanRevision, Stage> earlier) {

  /** This one, or the one of the earlier revision that the step runs under. */
  public Stage of(Step step) {
    return PlanRevision.of(step).map(earlier::get).orElse(this);
  }
}
