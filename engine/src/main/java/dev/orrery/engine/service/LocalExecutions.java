package dev.orrery.engine.service;

import dev.orrery.api.Cancellation;
import dev.orrery.api.CommandEnvironment;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.Executions;
import dev.orrery.api.Refusal;
import dev.orrery.api.Resumability;
import dev.orrery.api.WorkflowInfo;
import dev.orrery.api.audit.Act;
import dev.orrery.engine.dependency.DependencyRules;
import dev.orrery.engine.dependency.Descendants;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.DeploymentChange;
import dev.orrery.engine.deployment.DeploymentReply;
import dev.orrery.engine.deployment.ExecutionSpec;
import dev.orrery.engine.execution.HeapBudget;
import dev.orrery.engine.execution.PhasePlanner;
import dev.orrery.engine.plugin.CommandEnvironments;
import dev.orrery.engine.plugin.CommandEnvironments.Loan;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.StateLoader;
import dev.orrery.engine.runtime.DeploymentClient;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.vault.Vault;
import dev.orrery.engine.workflow.install.Uninstall;
import dev.orrery.engine.workflow.operate.EditInstance;
import dev.orrery.engine.workflow.registry.WorkflowRegistry;
import dev.orrery.engine.workflow.update.Update;
import dev.orrery.engine.workflow.update.UpdateParameters;
import dev.orrery.spi.storage.Catalog;
import dev.orrery.spi.storage.Receipt;
import dev.orrery.spi.storage.Recorder;
import dev.orrery.spi.storage.Storage;
import dev.orrery.spi.workflow.BlueprintVersion;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** Starts executions, and keeps them going until they end. */
public final class LocalExecutions implements Executions {
  private static final int LONGEST_QUEUE = 1000;
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

  private final DeploymentClient client;
  private final StateLoader stateLoader;
  private final ContentStore contents;
  private final Vault vault;
  private final ExecutionSpecFactory specs;
  private final PhasePlanner planner;
  private final HeapBudget heap;
  private final CommandEnvironments environments;
  private final PendingWork pendingWork;
  private final Supplier<CompletionStage<Void>> refreshProxies;
  private final Catalog catalog;
  private final IdempotencyKeys keys;
  private final Map<String, CompletionStage<DeploymentReply>> driven;
  private final Recorder recorder;

  public LocalExecutions(
      DeploymentClient client,
      Storage storage,
      StateLoader stateLoader,
      ContentStore contents,
      Vault vault,
      ExecutionSpecFactory specs,
      PhasePlanner planner,
      HeapBudget heap,
      CommandEnvironments environments,
      PendingWork pendingWork,
      Supplier<CompletionStage<Void>> refreshProxies,
      Recorder recorder) {
    this.client = client;
    this.stateLoader = stateLoader;
    this.contents = contents;
    this.vault = vault;
    this.specs = specs;
    this.planner = planner;
    this.heap = heap;
    this.environments = environments;
    this.pendingWork = pendingWork;
    this.refreshProxies = refreshProxies;
    this.catalog = storage.catalog();
    this.keys = new IdempotencyKeys(storage);
    this.driven = new ConcurrentHashMap<>();
    this.recorder = recorder;
  }

  private LocalExecutions(LocalExecutions shared, Recorder recorder) {
    client = shared.client;
    stateLoader = shared.stateLoader;
    contents = shared.contents;
    vault = shared.vault;
    specs = shared.specs;
    planner = shared.planner;
    heap = shared.heap;
    environments = shared.environments;
    pendingWork = shared.pendingWork;
    refreshProxies = shared.refreshProxies;
    catalog = shared.catalog;
    keys = shared.keys;
    driven = shared.driven;
    this.recorder = recorder;
  }

  /** The same executions, for another requester. */
  public LocalExecutions with(Recorder other) {
    return new LocalExecutions(this, other);
  }

  /**
   * Starts an execution whose parameters depend on the deployment's state, so that a repeat of the
   * request would have others.
   *
   * @param asked what the caller asked for
   * @param before runs first, unless the request is a repeat. It may block
   */
  CompletionStage<ExecutionInfo> startOnce(
      ExecutionRequest request,
      Supplier<List<?>> asked,
      Runnable before,
      Function<DeploymentReplay, WorkflowRegistry.Resolved> resolve,
      Optional<CommandEnvironment> environment) {
    String deploymentId = request.deploymentId();
    Optional<String> key = recorder.by().idempotencyKey();
    record Keyed(String id, Receipt receipt) {}
    return client
        .call(
            () -> {
              String id =
                  key.map(it -> keys.executionIdFor(it, deploymentId)).orElseGet(specs::newId);
              Receipt receipt = recorder.receipt(Act.Subject.EXECUTION, deploymentId, asked);
              // In this order, since an execution and its receipt are stored together.
              boolean taken = key.isPresent() && catalog.execution(id).isPresent();
              if (!receipt.isRepeat()) {
                if (taken) {
                  throw Receipt.keyReused();
                }
                before.run();
              }
              return new Keyed(id, receipt);
            })
        .thenCompose(
            keyed -> {
              String id = keyed.id();
              var change = once(deploymentId, keyed.receipt(), () -> prepare(id, request, resolve));
              return withEnvironment(
                  environment,
                  deploymentId,
                  id,
                  request.causedBy(),
                  () -> submit(deploymentId, id, change));
            });
  }

  @Override
  public CompletionStage<ExecutionInfo> start(ExecutionRequest request) {
    return start(request, replay -> specs.resolve(request, replay), Optional.empty());
  }

  @Override
  public CompletionStage<ExecutionInfo> start(
      ExecutionRequest request, CommandEnvironment environment) {
    return start(request, replay -> specs.resolve(request, replay), Optional.of(environment));
  }

  CompletionStage<ExecutionInfo> start(
      ExecutionRequest request, Function<DeploymentReplay, WorkflowRegistry.Resolved> resolve) {
    return start(request, resolve, Optional.empty());
  }

  private CompletionStage<ExecutionInfo> start(
      ExecutionRequest given,
      Function<DeploymentReplay, WorkflowRegistry.Resolved> resolve,
      Optional<CommandEnvironment> environment) {
    ExecutionRequest request =
        recorder
            .by()
            .idempotencyKey()
            .filter(any -> given.idempotencyKey().isEmpty())
            .map(given::withIdempotencyKey)
            .orElse(given);
    String deploymentId = request.deploymentId();
    return request
        .idempotencyKey()
        .map(key -> client.call(() -> keys.executionIdFor(key, deploymentId)))
        .orElseGet(() -> CompletableFuture.completedStage(specs.newId()))
        .thenCompose(
            id ->
                withEnvironment(
                    environment,
                    deploymentId,
                    id,
                    request.causedBy(),
                    () -> submit(deploymentId, id, () -> prepare(id, request, resolve))))
        .thenCompose(
            started -> {
              if (!IdempotencyKeys.applyTo(request)) {
                return CompletableFuture.completedStage(started);
              }
              // Another request with the key may have come between the check and the write.
              return client
                  .run(
                      () ->
                          requireRepeat(
                              started.id(), request, stateLoader.of(deploymentId), resolve))
                  .thenApply(same -> started);
            });
  }

  private void requireRepeat(
      String id,
      ExecutionRequest request,
      DeploymentReplay replay,
      Function<DeploymentReplay, WorkflowRegistry.Resolved> resolve) {
    if (IdempotencyKeys.applyTo(request)) {
      keys.requireRepeat(
          request, id, replay.deployment(), () -> resolve.apply(replay).parameters());
    }
  }

  /**
   * Makes a request about an execution, which has the given environment, or else its parent's,
   * until it and its effects have ended. One that is running keeps what it has.
   */
  private CompletionStage<ExecutionInfo> withEnvironment(
      Optional<CommandEnvironment> environment,
      String deploymentId,
      String id,
      Optional<String> parentId,
      Supplier<CompletionStage<ExecutionInfo>> request) {
    if (isDriven(id)) {
      return request.get();
    }
    Optional<Loan> own = environment.map(Loan::new);
    own.or(() -> parentId.flatMap(environments::loanTo))
        .ifPresent(loan -> environments.lend(loan, id));
    CompletionStage<ExecutionInfo> answer = request.get();
    own.ifPresent(
        loan ->
            answer
                .thenCompose(begun -> drive(id))
                .thenCompose(ended -> whenSettled(deploymentId))
                .whenComplete((settled, failure) -> environments.takeBack(loan)));
    return answer;
  }

  private Optional<DeploymentChange> prepare(
      String id,
      ExecutionRequest request,
      Function<DeploymentReplay, WorkflowRegistry.Resolved> resolve) {
    // The state is read first: whatever it has of this execution, the list then has too.
    DeploymentReplay replay = stateLoader.of(request.deploymentId());
    if (catalog.execution(id).isPresent()) {
      requireRepeat(id, request, replay, resolve);
      return Optional.empty();
    }
    Deployment state = replay.deployment().orMissing(request.deploymentId());
    vault.requireKeyOf(request.deploymentId());
    ExecutionSpec spec = specs.specOf(id, request, resolve.apply(replay), recorder.by().reason());
    // An edit is worked out from the state that it finds, so it cannot wait in the queue.
    boolean mayWait =
        request.queue()
            || (state.isFreeButForHousekeeping()
                && !spec.implementation().isBuiltIn(EditInstance.NAME));
    if (state.busy().isPresent() && !mayWait) {
      throw state.busy().get();
    }
    if (state.queue().size() >= LONGEST_QUEUE) {
      throw new Refusal(
          Refusal.Reason.OVERLOADED,
          "%d executions of '%s' are queued already"
              .formatted(LONGEST_QUEUE, request.deploymentId()));
    }
    if (spec.implementation().isBuiltIn(Uninstall.NAME) && !request.force()) {
      if (Uninstall.isRecursive(spec.parameters())) {
        new Descendants(catalog, request.deploymentId()).requireUnused(request.requestedBy());
      } else {
        new DependencyRules(catalog)
            .requireUnused(request.deploymentId(), "uninstall", request.requestedBy());
      }
    }
    return Optional.of(
        state.busy().isPresent()
            ? planner.queue(withItsBlueprint(spec), state, replay.states())
            : planner.start(spec, state, replay.states()));
  }

  /** Another upload may take the blueprint's id before an update's turn comes. */
  private ExecutionSpec withItsBlueprint(ExecutionSpec spec) {
    return UpdateParameters.blueprintIdIn(spec.parameters())
        .filter(any -> spec.implementation().isBuiltIn(Update.NAME) && spec.blueprint().isEmpty())
        .flatMap(catalog::blueprint)
        .map(
            found ->
                spec.withBlueprint(new BlueprintVersion(found.id(), found.plan(), found.files())))
        .orElse(spec);
  }

  /**
   * Makes a request that cannot be queued. If only a scheduled check or a refresh is in its way, it
   * is made again when that has ended, for up to a minute.
   */
  <T> CompletionStage<T> pastHousekeeping(
      String deploymentId, Supplier<CompletionStage<T>> request) {
    return pastHousekeeping(deploymentId, request, specs.clock().instant().plus(LONGEST_WAIT));
  }

  private <T> CompletionStage<T> pastHousekeeping(
      String deploymentId, Supplier<CompletionStage<T>> request, Instant until) {
    return request
        .get()
        .exceptionallyCompose(
            failure -> {
              Duration left = Duration.between(specs.clock().instant(), until);
              if (!(failure.getCause() instanceof Refusal refusal)
                  || refusal.reason() != Refusal.Reason.BUSY
                  || left.toMillis() <= 0) {
                return CompletableFuture.failedStage(failure);
              }
              return client
                  .call(() -> stateLoader.deploymentOf(deploymentId).open().toList())
                  .thenCompose(
                      open -> {
                        if (!open.stream().allMatch(ExecutionSpec::isBackground)) {
                          throw refusal;
                        }
                        return open.isEmpty()
                            ? CompletableFuture.completedStage(true)
                            : client.atMost(left, drive(open.get(0).executionId()));
                      })
                  .thenCompose(waited -> pastHousekeeping(deploymentId, request, until));
            });
  }

  @Override
  public CompletionStage<Void> catchUp() {
    return refreshProxies.get();
  }

  @Override
  public CompletionStage<Void> whenIdle() {
    return client.untilClosed(pendingWork.whenNone().toCompletableFuture());
  }

  @Override
  public CompletionStage<Void> whenSettled(String deploymentId) {
    return client
        .call(() -> new DependencyRules(catalog).touchedBy(deploymentId))
        .thenCompose(
            ids -> client.untilClosed(pendingWork.whenNoEffectOf(ids).toCompletableFuture()));
  }

  @Override
  public CompletionStage<ExecutionInfo> drive(String id) {
    return drive(id, Optional.empty());
  }

  @Override
  public CompletionStage<ExecutionInfo> drive(String id, CommandEnvironment environment) {
    return drive(id, Optional.of(environment));
  }

  private CompletionStage<ExecutionInfo> drive(
      String id, Optional<CommandEnvironment> environment) {
    return client
        .call(() -> unlocked(readable(require(id))))
        .thenCompose(it -> drive(it, environment));
  }

  private CompletionStage<ExecutionInfo> drive(
      ExecutionInfo it, Optional<CommandEnvironment> environment) {
    Supplier<CompletionStage<ExecutionInfo>> toItsEnd =
        () -> {
          CompletionStage<?> ended = keepDriving(it.deploymentId(), it.id());
          return client
              .call(() -> countAsEffect(it, ended))
              .thenCompose(counted -> ended)
              .thenCompose(reply -> get(it.id()));
        };
    return it.status().hasEnded()
        ? CompletableFuture.completedStage(it)
        : withEnvironment(environment, it.deploymentId(), it.id(), it.causedBy(), toItsEnd);
  }

  /**
   * Without its key or its code an execution could only fail. One that is being cancelled needs
   * neither.
   */
  private ExecutionInfo unlocked(ExecutionInfo execution) {
    if (EnumSet.of(ExecutionStatus.STARTED, ExecutionStatus.QUEUED).contains(execution.status())
        && !isDriven(execution.id())) {
      vault.requireKeyOf(execution.deploymentId());
      planner.requireCode(stateLoader.deploymentOf(execution.deploymentId()));
    }
    return execution;
  }

  /**
   * A damaged history would pause the execution for ever, and too small a heap would end the
   * process at each start. Both are refused here, by name.
   */
  private ExecutionInfo readable(ExecutionInfo execution) {
    if (!execution.status().hasEnded() && !isDriven(execution.id())) {
      Deployment state = stateLoader.of(execution.deploymentId()).deployment();
      if (state.revision().isPresent()) {
        heap.requireRoomFor(contents.layout(state.topology()).topology());
      }
      state
          .latest()
          .ifPresent(open -> open.phases().forEach(phase -> contents.schedule(phase.schedule())));
    }
    return execution;
  }

  boolean isDriven(String id) {
    return driven.containsKey(id);
  }

  private CompletionStage<DeploymentReply> keepDriving(String deploymentId, String id) {
    CompletionStage<DeploymentReply> ended =
        driven.computeIfAbsent(
            id, key -> client.drive(deploymentId, id, UUID.randomUUID().toString()));
    pendingWork.add(ended);
    return ended.whenComplete((reply, failure) -> driven.remove(id, ended));
  }

  @Override
  public CompletionStage<ExecutionInfo> cancel(String id, Cancellation how, String requestedBy) {
    return client
        .call(() -> readable(require(id)))
        .thenCompose(
            execution ->
                submit(
                    execution.deploymentId(),
                    id,
                    once(
                        execution.deploymentId(),
                        recorder.receipt(Act.Subject.EXECUTION, id + "/" + how.label(), List::of),
                        () -> cancellation(execution, how, requestedBy))));
  }

  private Optional<DeploymentChange> cancellation(
      ExecutionInfo execution, Cancellation how, String requestedBy) {
    String id = execution.id();
    if (execution.status().hasEnded()) {
      throw Refusal.conflict(
          "the execution %s has ended already, as %s".formatted(id, execution.status().label()));
    }
    return Optional.of(new DeploymentChange.Cancel(id, how, recorder.by().withName(requestedBy)));
  }

  private Supplier<Optional<DeploymentChange>> once(
      String deploymentId, Receipt receipt, Supplier<Optional<DeploymentChange>> prepare) {
    return () ->
        DeploymentChange.WithReceipt.once(
            receipt, () -> stateLoader.deploymentOf(deploymentId), prepare);
  }

  @Override
  public CompletionStage<ExecutionInfo> resume(
      String id, boolean resetOperations, String requestedBy) {
    return resume(id, resetOperations, requestedBy, Optional.empty());
  }

  @Override
  public CompletionStage<ExecutionInfo> resume(
      String id, boolean resetOperations, String requestedBy, CommandEnvironment environment) {
    return resume(id, resetOperations, requestedBy, Optional.of(environment));
  }

  private CompletionStage<ExecutionInfo> resume(
      String id,
      boolean resetOperations,
      String requestedBy,
      Optional<CommandEnvironment> environment) {
    Receipt receipt =
        recorder.receipt(Act.Subject.EXECUTION, id + "/resume", () -> List.of(resetOperations));
    Supplier<Optional<DeploymentChange>> change =
        () -> resumption(require(id), resetOperations, requestedBy);
    return client
        .call(() -> readable(require(id)))
        .thenCompose(
            execution ->
                withEnvironment(
                    environment,
                    execution.deploymentId(),
                    id,
                    execution.causedBy(),
                    () ->
                        pastHousekeeping(
                            execution.deploymentId(),
                            () ->
                                submit(
                                    execution.deploymentId(),
                                    id,
                                    once(execution.deploymentId(), receipt, change)))));
  }

  private Optional<DeploymentChange> resumption(
      ExecutionInfo execution, boolean reset, String requestedBy) {
    DeploymentReplay replay = stateLoader.of(execution.deploymentId());
    Deployment state = replay.deployment();
    if (state.isOpen(execution.id())) {
      return Optional.empty();
    }
    vault.requireKeyOf(execution.deploymentId());
    return Optional.of(
        planner.resume(
            execution, state, replay.states(), reset, recorder.by().withName(requestedBy)));
  }

  @Override
  public CompletionStage<List<WorkflowInfo>> workflows(String deploymentId) {
    return client.call(
        () -> {
          Deployment state = stateLoader.of(deploymentId).deployment().orMissing(deploymentId);
          return specs.offeredBy(contents.layout(state.topology()).plan());
        });
  }

  @Override
  public CompletionStage<Resumability> resumability(String id) {
    return client.call(
        () -> {
          ExecutionInfo execution = require(id);
          DeploymentReplay replay = stateLoader.of(execution.deploymentId());
          return replay.deployment().isOpen(id)
              ? Resumability.POSSIBLE
              : planner.resumePlan(execution, replay.deployment(), replay.states()).resumability();
        });
  }

  /** Has the deployment decide a request about an execution, and then keeps that going. */
  private CompletionStage<ExecutionInfo> submit(
      String deploymentId, String id, Supplier<Optional<DeploymentChange>> prepare) {
    return client
        .submit(deploymentId, prepare)
        .thenCompose(
            journaled -> {
              // A drive from before this request may be about to answer for an earlier end.
              driven.remove(id);
              CompletionStage<?> ended = keepDriving(deploymentId, id);
              return client.call(() -> countAsEffect(require(id), ended));
            });
  }

  /** Whoever waits for an execution's effects also waits for the executions that it has started. */
  private ExecutionInfo countAsEffect(ExecutionInfo execution, CompletionStage<?> ended) {
    Optional<ExecutionInfo> cause = execution.causedBy().flatMap(catalog::execution);
    while (cause.isPresent()) {
      pendingWork.addEffectOf(cause.get().deploymentId(), ended);
      cause = cause.get().causedBy().flatMap(catalog::execution);
    }
    return execution;
  }

  @Override
  public CompletionStage<ExecutionInfo> get(String id) {
    return client.call(() -> require(id));
  }

  @Override
  public CompletionStage<List<ExecutionInfo>> list() {
    return client.call(catalog::executions);
  }

  @Override
  public CompletionStage<List<ExecutionInfo>> list(String deploymentId) {
    return client.call(
        () -> {
          if (catalog.deployment(deploymentId).isEmpty()) {
            throw Deployment.missing(deploymentId);
          }
          return catalog.executionsOf(deploymentId);
        });
  }

  @Override
  public CompletionStage<List<ExecutionInfo>> unfinished() {
    return client.call(catalog::unfinishedExecutions);
  }

  @Override
  public CompletionStage<Boolean> isRunning(String id) {
    return client.call(() -> !require(id).status().hasEnded() && isDriven(id));
  }

  private ExecutionInfo require(String id) {
    return catalog.execution(id).orElseThrow(() -> missing(id));
  }

  static Refusal missing(String id) {
    return Refusal.notFound("there is no execution '%s'".formatted(id));
  }
}
