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
import dev.orrery.engine.composition.Dependencies;
import dev.orrery.engine.composition.Descendants;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.deployment.Order;
import dev.orrery.engine.deployment.Relabelling;
import dev.orrery.engine.facts.Labelling;
import dev.orrery.engine.instance.View;
import dev.orrery.engine.operation.PlanRevision;
import dev.orrery.engine.operation.Runner;
import dev.orrery.engine.vault.Exposure;
import dev.orrery.engine.workflow.EngineContext;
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
record Situation(
    Planner.Shelves shelves,
    Runner runner,
    Execution execution,
    Deployment state,
    View view,
    Earlier earlier)
    implements EngineContext {

  /** For an execution that has begun. */
  static Situation of(
      Planner.Shelves shelves, Runner runner, Execution execution, Deployment state, View view) {
    return new Situation(
        shelves, runner, execution, state, view, new Earlier(execution, shelves.archive(), view));
  }

  @Override
  public PlanRevision revision() {
    return state.revision().orElseThrow().ofPlan();
  }

  @Override
  public Layout layoutOf(PlanRevision revision) {
    return shelves.archive().layout(revision.topology());
  }

  @Override
  public RuntimeFacts facts() {
    return shelves.world().factsOf(deploymentId(), view);
  }

  /**
   * How the labels change with a phase that adopts a blueprint.
   *
   * @throws Refusal if one of the new ones has no value
   */
  Optional<Relabelling> labelsAfter(Next.Phase phase) {
    return phase
        .blueprint()
        .flatMap(any -> phase.topology())
        .map(
            next ->
                new Labelling(shelves.world(), state.info().orElseThrow())
                    .leaving(layout())
                    .adopting(new Layout(next))
                    .change());
  }

  Order order() {
    return execution.order();
  }

  @Override
  public String deploymentId() {
    return state.id();
  }

  @Override
  public String executionId() {
    return order().executionId();
  }

  @Override
  public String workflowId() {
    return order().workflowId();
  }

  @Override
  public Layout layout() {
    return shelves.archive().layout(state.topology());
  }

  @Override
  public Layout layoutBefore(int phase) {
    return earlier.layoutBefore(phase);
  }

  @Override
  public Optional<Layout> layoutBeforeUnfinishedRuns() {
    return hindsight().topologyBeforeUnfinishedRuns().map(shelves.archive()::layout);
  }

  @Override
  public Value.Dict runtimePropertiesBefore(int phase, String instanceId) {
    return hindsight().propertiesBefore(earlier.journaledAt(phase), instanceId);
  }

  @Override
  public Optional<Digest> fileOf(BlueprintVersion blueprint, String path) {
    return shelves.archive().files(blueprint.files()).find(path);
  }

  @Override
  public boolean wasCreated(String instanceId) {
    return hindsight().wasCreated(instanceId);
  }

  private Hindsight hindsight() {
    return new Hindsight(shelves.history(), deploymentId(), earlier.execution());
  }

  @Override
  public InstanceState stateOf(String instanceId) {
    return view.of(instanceId).state();
  }

  @Override
  public Value.Dict runtimePropertiesOf(String instanceId) {
    return view.propertiesOf(instanceId);
  }

  @Override
  public Value.Dict systemPropertiesOf(String instanceId) {
    return view.of(instanceId).systemProperties();
  }

  @Override
  public Value.Dict parameters() {
    return order().parameters();
  }

  @Override
  public Secrecy secrecy() {
    return shelves.world().vault().of(deploymentId());
  }

  @Override
  public SecretGuard newSecretGuard() {
    Exposure guard = new Exposure(secrecy());
    guard.note(shelves.world().sensitiveValuesOf(layout()));
    guard.note(parameters());
    return guard;
  }

  @Override
  public String newInstanceId(String name) {
    return shelves.ids().next(name);
  }

  @Override
  public List<String> children() {
    return new Dependencies(shelves.catalog()).childrenOf(deploymentId());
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
    return shelves.archive().plan(blueprint.plan());
  }

  @Override
  public Optional<byte[]> resource(String path) {
    return resourceFile(path).map(FileContent::get);
  }

  @Override
  public Optional<FileContent> resourceFile(String path) {
    return shelves.archive().fileContent(blueprint().files(), path);
  }

  @Override
  public void requireRunnable(Layout layout, Schedule schedule) {
    new Preflight(deploymentId(), layout, view, shelves.world(), runner).check(schedule);
  }

  @Override
  public int resumes() {
    return execution.run().resumes();
  }

  @Override
  public int maxRetries() {
    return order().retries().limit();
  }

  @Override
  public Duration retryInterval() {
    return order().retries().interval();
  }

  @Override
  public void log(LogLevel level, String message) {
    shelves.logBook().add(deploymentId(), executionId(), level, message);
  }

  @Override
  public AllowedUrls allowedUrls() {
    return shelves.world().imports().allowedUrls();
  }

  @Override
  public Optional<Path> caFile() {
    return shelves.world().imports().network().caFile();
  }

  @Override
  public Optional<PluginCode> codeOf(String plugin) {
    return shelves
        .world()
        .supplies()
        .shelf()
        .codeOf(deploymentId(), layout().plan(), blueprint().files(), plugin);
  }

  @Override
  public Optional<CommandEnvironment> commandEnvironment() {
    return shelves.world().supplies().environments().of(execution.id());
  }
}
