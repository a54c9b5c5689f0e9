package dev.orrery.engine.execution;

import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.CommandEnvironment;
import dev.orrery.api.Digest;
import dev.orrery.api.InstanceState;
import dev.orrery.api.LogLevel;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.RuntimeFacts;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.dsl.api.imports.AllowedUrls;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.dependency.DependencyRules;
import dev.orrery.engine.dependency.Descendants;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.deployment.ExecutionSpec;
import dev.orrery.engine.deployment.LabelChange;
import dev.orrery.engine.instance.state.InstanceStates;
import dev.orrery.engine.operation.AttemptRunner;
import dev.orrery.engine.read.functions.BlueprintLabels;
import dev.orrery.engine.store.content.PlanRevision;
import dev.orrery.engine.store.vault.SensitiveValueTracker;
import dev.orrery.engine.workflow.BuiltInWorkflowContext;
import dev.orrery.spi.plugin.PluginCode;
import dev.orrery.spi.workflow.BlueprintVersion;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.SecretGuard;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A deployment, as a workflow is shown it. */
record EngineWorkflowContext(
    PhasePlanner.Shelves shelves,
    AttemptRunner runner,
    Execution execution,
    Deployment state,
    InstanceStates states,
    PhaseHistory earlier)
    implements BuiltInWorkflowContext {

  /** For an execution that has begun. */
  static EngineWorkflowContext of(
      PhasePlanner.Shelves shelves,
      AttemptRunner runner,
      Execution execution,
      Deployment state,
      InstanceStates states) {
    return new EngineWorkflowContext(
        shelves,
        runner,
        execution,
        state,
        states,
        new PhaseHistory(execution, shelves.contents(), states));
  }

  @Override
  public PlanRevision revision() {
    return state.revision().orElseThrow().ofPlan();
  }

  @Override
  public Layout layoutOf(PlanRevision revision) {
    return shelves.contents().layout(revision.topology());
  }

  @Override
  public RuntimeFacts facts() {
    return shelves.functions().factsOf(deploymentId(), states);
  }

  /**
   * How the labels change with a phase that adopts a blueprint.
   *
   * @throws Refusal if one of the new ones has no value
   */
  Optional<LabelChange> labelsAfter(Next.Phase phase) {
    return phase
        .blueprint()
        .flatMap(any -> phase.topology())
        .map(
            next ->
                new BlueprintLabels(shelves.functions(), state.info().orElseThrow())
                    .leaving(layout())
                    .adopting(new Layout(next))
                    .change());
  }

  ExecutionSpec spec() {
    return execution.spec();
  }

  @Override
  public String deploymentId() {
    return state.id();
  }

  @Override
  public String executionId() {
    return spec().executionId();
  }

  @Override
  public String workflowId() {
    return spec().workflowId();
  }

  @Override
  public Layout layout() {
    return shelves.contents().layout(state.topology());
  }

  @Override
  public Layout layoutBefore(int phase) {
    return earlier.layoutBefore(phase);
  }

  @Override
  public Optional<Layout> layoutBeforeUnfinishedRuns() {
    return journalReader().topologyBeforeUnfinishedRuns().map(shelves.contents()::layout);
  }

  @Override
  public Value.Dict runtimePropertiesBefore(int phase, String instanceId) {
    return journalReader().propertiesBefore(earlier.journaledAt(phase), instanceId);
  }

  @Override
  public Optional<Digest> fileOf(BlueprintVersion blueprint, String path) {
    return shelves.contents().files(blueprint.files()).find(path);
  }

  @Override
  public boolean wasCreated(String instanceId) {
    return journalReader().wasCreated(instanceId);
  }

  private ExecutionJournalReader journalReader() {
    return new ExecutionJournalReader(shelves.history(), deploymentId(), earlier.execution());
  }

  @Override
  public InstanceState stateOf(String instanceId) {
    return states.of(instanceId).state();
  }

  @Override
  public Value.Dict runtimePropertiesOf(String instanceId) {
    return states.propertiesOf(instanceId);
  }

  @Override
  public Value.Dict systemPropertiesOf(String instanceId) {
    return states.of(instanceId).systemProperties();
  }

  @Override
  public Value.Dict parameters() {
    return spec().parameters();
  }

  @Override
  public Secrecy secrecy() {
    return shelves.functions().vault().of(deploymentId());
  }

  @Override
  public SecretGuard newSecretGuard() {
    SensitiveValueTracker guard = new SensitiveValueTracker(secrecy());
    guard.note(shelves.functions().sensitiveValuesOf(layout()));
    guard.note(parameters());
    return guard;
  }

  @Override
  public String newInstanceId(String name) {
    return shelves.ids().next(name);
  }

  @Override
  public List<String> children() {
    return new DependencyRules(shelves.catalog()).childrenOf(deploymentId());
  }

  @Override
  public List<String> descendants() {
    return new Descendants(shelves.catalog(), deploymentId()).inOrderOfUninstall();
  }

  @Override
  public BlueprintVersion blueprint() {
    return state.revision().orElseThrow().blueprint();
  }

  @Override
  public BlueprintVersion uploaded(String blueprintId) {
    BlueprintInfo found =
        shelves
            .catalog()
            .blueprint(blueprintId)
            .orElseThrow(
                () ->
                    new Refusal(
                        Refusal.Reason.NOT_FOUND,
                        "there is no blueprint '%s'".formatted(blueprintId)));
    return new BlueprintVersion(found.id(), found.plan(), found.files());
  }

  @Override
  public Plan planOf(BlueprintVersion blueprint) {
    return shelves.contents().plan(blueprint.plan());
  }

  @Override
  public Optional<byte[]> resource(String path) {
    return resourceFile(path).map(FileContent::get);
  }

  @Override
  public Optional<FileContent> resourceFile(String path) {
    return shelves.contents().fileContent(blueprint().files(), path);
  }

  @Override
  public void requireRunnable(Layout layout, Schedule schedule) {
    new ScheduleCheck(deploymentId(), layout, states, shelves.functions(), runner).check(schedule);
  }

  @Override
  public int resumes() {
    return execution.run().resumes();
  }

  @Override
  public int maxRetries() {
    return spec().retries().limit();
  }

  @Override
  public Duration retryInterval() {
    return spec().retries().interval();
  }

  @Override
  public void log(LogLevel level, String message) {
    shelves.logBuffer().add(deploymentId(), executionId(), level, message);
  }

  @Override
  public AllowedUrls allowedUrls() {
    return shelves.functions().imports().allowedUrls();
  }

  @Override
  public Optional<Path> caFile() {
    return shelves.functions().imports().network().caFile();
  }

  @Override
  public Optional<PluginCode> codeOf(String plugin) {
    return shelves
        .functions()
        .pluginStores()
        .installed()
        .codeOf(deploymentId(), layout().plan(), blueprint().files(), plugin);
  }

  @Override
  public Optional<CommandEnvironment> commandEnvironment() {
    return shelves.functions().pluginStores().environments().of(execution.id());
  }
}
