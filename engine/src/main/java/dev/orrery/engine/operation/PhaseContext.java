package dev.orrery.engine.operation;

import dev.orrery.api.Digest;
import dev.orrery.dsl.api.RuntimeFacts;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.dsl.api.imports.ImportSettings;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.engine.folder.WorkFolders;
import dev.orrery.engine.instance.state.RetryPolicy;
import dev.orrery.engine.plugin.CommandEnvironments;
import dev.orrery.engine.plugin.ProviderContext;
import dev.orrery.engine.store.content.PlanRevision;
import dev.orrery.engine.store.vault.KnownSecrets;
import dev.orrery.spi.plugin.Keepsakes;
import dev.orrery.spi.plugin.Neighbourhood;
import dev.orrery.spi.plugin.PluginCode;
import dev.orrery.spi.workflow.Step;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * What all operations of one phase share.
 *
 * @param files the blueprint's files, by path
 * @param code each declared plugin's
 * @param outside adds all other facts to those about runtime properties
 * @param knownSecrets what to mask even where an attempt has not read it
 * @param keepsakes each instance's, by its id and its life
 * @param earlier the same for each earlier revision that a step of the phase runs under
 */
public record PhaseContext(
    String deploymentId,
    String blueprintId,
    String executionId,
    String workflowId,
    RetryPolicy retries,
    Layout layout,
    Digest fileList,
    Function<String, Optional<FileContent>> files,
    ImportSettings imports,
    UnaryOperator<RuntimeFacts> outside,
    Secrecy secrecy,
    KnownSecrets knownSecrets,
    Function<String, Optional<PluginCode>> code,
    CommandEnvironments environments,
    WorkFolders workFolders,
    ProviderContext providerContext,
    BiFunction<String, Integer, Keepsakes> keepsakes,
    Function<OperationInvocation, Neighbourhood> deploymentAccess,
    InputStore inputStore,
    Map<PlanRevision, PhaseContext> earlier) {

  /** This one, or the one of the earlier revision that the step runs under. */
  public PhaseContext of(Step step) {
    return PlanRevision.of(step).map(earlier::get).orElse(this);
  }
}
