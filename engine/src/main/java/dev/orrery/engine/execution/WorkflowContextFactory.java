package dev.orrery.engine.execution;

import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.CommandEnvironment;
import dev.orrery.api.Digest;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.InstanceState;
import dev.orrery.api.LogLevel;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.RuntimeFacts;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.dsl.api.imports.AllowedUrls;
import dev.orrery.dsl.api.imports.ImportSettings;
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
import dev.orrery.engine.operation.LogBuffer;
import dev.orrery.engine.plugin.CommandEnvironments;
import dev.orrery.engine.plugin.InstalledPlugins;
import dev.orrery.engine.read.functions.BlueprintLabels;
import dev.orrery.engine.read.functions.FunctionEnvironment;
import dev.orrery.engine.revision.SecretMarks;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.content.PlanRevision;
import dev.orrery.engine.store.vault.SensitiveValueTracker;
import dev.orrery.engine.store.vault.Vault;
import dev.orrery.engine.workflow.BuiltInWorkflowContext;
import dev.orrery.engine.workflow.ChangedSecrets;
import dev.orrery.engine.workflow.registry.WorkflowRegistry;
import dev.orrery.spi.plugin.PluginCode;
import dev.orrery.spi.rest.RestRequest;
import dev.orrery.spi.rest.RestResponse;
import dev.orrery.spi.storage.Catalog;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.workflow.BlueprintVersion;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.SecretGuard;
import dev.orrery.spi.workflow.Workflow;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Makes the view of a deployment that a workflow is given. */
public record WorkflowContextFactory(
    Catalog catalog,
    History history,
    ContentStore contents,
    FunctionEnvironment functions,
    Vault vault,
    SecretMarks secretMarks,
    UnaryOperator<String> ids,
    InstalledPlugins installed,
    CommandEnvironments environments,
    ImportSettings imports,
    ScheduleCheck scheduleCheck,
    RestAccess rest,
    LogBuffer logBuffer) {
  Context of(Execution execution, Deployment state, InstanceStates states) {
    return new Context(execution, state, states);
  }

  /** The same for a replay test, which asks the workflow itself. */
  public BuiltInWorkflowContext viewOf(
      Execution execution, Deployment state, InstanceStates states) {
    return of(execution, state, states);
  }

  final class Context implements BuiltInWorkflowContext {
    final Deployment state;
    final InstanceStates states;
    private final Execution execution;
    private final PhaseHistory earlier;
    private final Value.Dict parameters;

    private Context(Execution execution, Deployment state, InstanceStates states) {
      this.execution = execution;
      this.state = state;
      this.states = states;
      this.earlier = new PhaseHistory(execution, contents, states);
      this.parameters = execution.spec().parameters();
    }

    private Context(Context outer, PhaseHistory earlier, Value.Dict parameters) {
      this.execution = outer.execution;
      this.state = outer.state;
      this.states = outer.states;
      this.earlier = earlier;
      this.parameters = parameters;
    }

    @Override
    public Next nextOfBuiltIn(
        String name, Value.Dict given, int firstPhase, List<PhaseResult> phases) {
      WorkflowRegistry builtIn = new WorkflowRegistry(List.of());
      WorkflowRegistry.Resolved resolved = builtIn.resolveCalled(name, given, secrecy());
      Workflow workflow = builtIn.get(resolved.implementation());
      Context nested = new Context(this, earlier.part(firstPhase, phases), resolved.parameters());
      if (phases.isEmpty()) {
        workflow.check(nested);
      }
      return workflow.next(nested);
    }

    @Override
    public PhaseHistory earlier() {
      return earlier;
    }

    @Override
    public Schedule scheduleOf(int phase) {
      return contents.schedule(execution.phases().get(earlier.journaledAt(phase)).schedule());
    }

    @Override
    public PlanRevision revision() {
      return state.revision().orElseThrow().ofPlan();
    }

    @Override
    public Layout layoutOf(PlanRevision revision) {
      return contents.layout(revision.topology());
    }

    @Override
    public PlanRevision revision(long number) {
      return state.history().require(number).content().ofPlan();
    }

    @Override
    public ChangedSecrets changedSecrets() {
      return secretMarks.of(deploymentId(), states::of);
    }

    @Override
    public Optional<String> obstacleToMending() {
      return state.obstacleToMending();
    }

    @Override
    public Optional<List<ExecutionInfo>> updatesCausedBy(String executionId) {
      return catalog
          .execution(executionId)
          .map(
              cause ->
                  catalog.executionsCausedBy(executionId).stream()
                      .filter(each -> each.deploymentId().equals(deploymentId()))
                      .filter(each -> each.workflowId().equals("update"))
                      .toList());
    }

    @Override
    public RuntimeFacts facts() {
      return functions.factsOf(deploymentId(), states);
    }

    /**
     * How the labels change with a phase that adopts a blueprint.
     *
     * @throws Refusal if one of the new ones has no value
     */
    Optional<LabelChange> labelsAfter(Next.Phase phase) {
      if (phase.blueprint().isEmpty() || phase.topology().isEmpty()) {
        return Optional.empty();
      }
      var labels = new BlueprintLabels(functions, state.info().orElseThrow()).leaving(layout());
      return Optional.of(labels.adopting(new Layout(phase.topology().get())).change());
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
      return contents.layout(state.topology());
    }

    @Override
    public Layout layoutBefore(int phase) {
      return earlier.layoutBefore(phase);
    }

    @Override
    public Optional<Layout> layoutBeforeUnfinishedRuns() {
      return journalReader().topologyBeforeUnfinishedRuns().map(contents::layout);
    }

    @Override
    public Value.Dict runtimePropertiesBefore(int phase, String instanceId) {
      return journalReader().propertiesBefore(earlier.journaledAt(phase), instanceId);
    }

    @Override
    public Optional<Digest> fileOf(BlueprintVersion blueprint, String path) {
      return contents.files(blueprint.files()).find(path);
    }

    @Override
    public boolean wasCreated(String instanceId) {
      return journalReader().wasCreated(instanceId);
    }

    private ExecutionJournalReader journalReader() {
      return new ExecutionJournalReader(history, contents, deploymentId(), earlier.execution());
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
      return parameters;
    }

    @Override
    public Secrecy secrecy() {
      return vault.of(deploymentId());
    }

    @Override
    public SecretGuard newSecretGuard() {
      SensitiveValueTracker guard = new SensitiveValueTracker(secrecy());
      guard.note(functions.sensitiveValuesOf(layout()));
      guard.note(parameters());
      return guard;
    }

    @Override
    public String newInstanceId(String name) {
      return ids.apply(name);
    }

    @Override
    public List<String> children() {
      return new DependencyRules(catalog).childrenOf(deploymentId());
    }

    @Override
    public List<String> descendants() {
      return new Descendants(catalog, deploymentId()).inOrderOfUninstall();
    }

    @Override
    public BlueprintVersion blueprint() {
      return state.revision().orElseThrow().blueprint();
    }

    @Override
    public BlueprintVersion uploaded(String blueprintId) {
      Optional<BlueprintVersion> asked =
          spec().blueprint().filter(version -> version.id().equals(blueprintId));
      if (asked.isPresent()) {
        return asked.get();
      }
      BlueprintInfo found =
          catalog
              .blueprint(blueprintId)
              .orElseThrow(
                  () -> Refusal.notFound("there is no blueprint '%s'".formatted(blueprintId)));
      return new BlueprintVersion(found.id(), found.plan(), found.files());
    }

    @Override
    public Plan planOf(BlueprintVersion blueprint) {
      return contents.plan(blueprint.plan());
    }

    @Override
    public Optional<byte[]> resource(String path) {
      return resourceFile(path).map(FileContent::get);
    }

    @Override
    public Optional<FileContent> resourceFile(String path) {
      return contents.fileContent(blueprint().files(), path);
    }

    @Override
    public void requireRunnable(Layout layout, Schedule schedule) {
      scheduleCheck.check(deploymentId(), layout, states, schedule);
    }

    @Override
    public RestResponse rest(RestRequest request) {
      return rest.answer(request, executionId(), spec().retries());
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
      logBuffer.add(deploymentId(), executionId(), level, message);
    }

    @Override
    public AllowedUrls allowedUrls() {
      return imports.allowedUrls();
    }

    @Override
    public Optional<Path> caFile() {
      return imports.network().caFile();
    }

    @Override
    public Optional<PluginCode> codeOf(String plugin) {
      return installed.codeOf(deploymentId(), planOf(blueprint()), blueprint().files(), plugin);
    }

    @Override
    public Optional<CommandEnvironment> commandEnvironment() {
      return environments.of(execution.id());
    }
  }
}
