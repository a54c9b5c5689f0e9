package dev.orrery.engine;

import dev.orrery.api.Caller;
import dev.orrery.api.Cancellation;
import dev.orrery.api.CommandEnvironment;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.Executions;
import dev.orrery.api.Refusal;
import dev.orrery.api.Resumability;
import dev.orrery.api.WorkflowInfo;
import dev.orrery.dsl.api.Evaluator;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.engine.archive.Archive;
import dev.orrery.engine.composition.Dependencies;
import dev.orrery.engine.composition.Descendants;
import dev.orrery.engine.composition.Producers;
import dev.orrery.engine.composition.Refresher;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.Order;
import dev.orrery.engine.deployment.Reply;
import dev.orrery.engine.deployment.Request;
import dev.orrery.engine.execution.HeapBudget;
import dev.orrery.engine.execution.Planner;
import dev.orrery.engine.facts.World;
import dev.orrery.engine.operation.RetryPolicy;
import dev.orrery.engine.plugin.CommandEnvironments;
import dev.orrery.engine.plugin.CommandEnvironments.Loan;
import dev.orrery.engine.replay.Replay;
import dev.orrery.engine.replay.Replays;
import dev.orrery.engine.workflow.Workflows;
import dev.orrery.engine.workflow.install.Uninstall;
import dev.orrery.spi.storage.Catalog;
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
final class LocalExecutions implements Executions {
  private static final int LONGEST_QUEUE = 1000;

  private final Switchboard switchboard;
  private final Parts parts;
  private final Catalog catalog;
  private final Replays replays;
  private final Archive archive;
  private final World world;
  private final Planner planner;
  private final HeapBudget heap;
  private final Map<String, CompletionStage<Reply>> driven = new ConcurrentHashMap<>();
  private final Underway underway = new Underway();
  private final Caretaker caretaker;
  private final IdempotencyKeys keys;
  private final CommandEnvironments environments;

  LocalExecutions(
      Switchboard switchboard, Parts parts, World world, Planner planner, HeapBudget heap) {
    this.heap = heap;
    this.world = world;
    this.switchboard = switchboard;
    this.parts = parts;
    this.catalog = parts.storage().catalog();
    this.replays = world.replays();
    this.archive = world.archive();
    this.planner = planner;
    this.keys = new IdempotencyKeys(parts.storage());
    this.environments = world.supplies().environments();
    Refresher refresher =
        new Refresher(switchboard, catalog, new Producers(world), this::refreshOrder, this);
    this.caretaker = new Caretaker(parts, refresher, underway, driven::containsKey);
  }

  @Override
  public CompletionStage<ExecutionInfo> start(ExecutionRequest request) {
    return start(request, replay -> resolve(request, replay), Optional.empty());
  }

  @Override
  public CompletionStage<ExecutionInfo> start(
      ExecutionRequest request, CommandEnvironment environment) {
    return start(request, replay -> resolve(request, replay), Optional.of(environment));
  }

  /** What follows a change of a producer's values has the environment of that change. */
  private Order refreshOrder(ExecutionRequest request, Replay consumer) {
    String id = parts.executionIds().get();
    Caller.named(request.requestedBy())
        .flatMap(producer -> replays.deploymentOf(producer.deploymentId()).latest())
        .flatMap(cause -> environments.loanTo(cause.id()))
        .ifPresent(loan -> environments.lend(loan, id));
    return order(id, request, resolve(request, consumer));
  }

  private Workflows.Resolved resolve(ExecutionRequest request, Replay replay) {
    Layout layout = archive.layout(replay.deployment().topology());
    return parts
        .workflows()
        .resolve(
            layout.plan(),
            new Evaluator(layout, world.factsOf(replay)),
            request,
            world.vault().of(request.deploymentId()));
  }

  /** Starts the engine's workflow of that name, even if the blueprint has one of its own. */
  CompletionStage<ExecutionInfo> startRegistered(ExecutionRequest request) {
    return startRegistered(request, Optional.empty());
  }

  CompletionStage<ExecutionInfo> startRegistered(
      ExecutionRequest request, Optional<CommandEnvironment> environment) {
    return start(
        request,
        replay ->
            parts.workflows().resolveRegistered(request, world.vault().of(request.deploymentId())),
        environment);
  }

  CompletionStage<ExecutionInfo> start(
      ExecutionRequest request, Function<Replay, Workflows.Resolved> resolve) {
    return start(request, resolve, Optional.empty());
  }

  private CompletionStage<ExecutionInfo> start(
      ExecutionRequest request,
      Function<Replay, Workflows.Resolved> resolve,
      Optional<CommandEnvironment> environment) {
    String deploymentId = request.deploymentId();
    return request
        .idempotencyKey()
        .map(key -> switchboard.call(() -> keys.executionIdFor(key, deploymentId)))
        .orElseGet(() -> CompletableFuture.completedStage(parts.executionIds().get()))
        .thenCompose(
            id ->
                lending(
                    environment,
                    deploymentId,
                    id,
                    request.causedBy(),
                    () -> submit(deploymentId, id, () -> prepare(id, request, resolve))))
        .thenCompose(
            started ->
                // Another request with the key may have come between the check and the write.
                IdempotencyKeys.applyTo(request)
                    ? switchboard
                        .run(
                            () ->
                                requireRepeat(
                                    started.id(), request, replays.of(deploymentId), resolve))
                        .thenApply(same -> started)
                    : CompletableFuture.completedStage(started));
  }

  private void requireRepeat(
      String id,
      ExecutionRequest request,
      Replay replay,
      Function<Replay, Workflows.Resolved> resolve) {
    if (IdempotencyKeys.applyTo(request)) {
      keys.requireRepeat(
          request, id, replay.deployment(), () -> resolve.apply(replay).parameters());
    }
  }

  /**
   * Makes a request about an execution, which has the given environment, or else its parent's,
   * until it and its effects have ended. One that is running keeps what it has.
   */
  private CompletionStage<ExecutionInfo> lending(
      Optional<CommandEnvironment> environment,
      String deploymentId,
      String id,
      Optional<String> parentId,
      Supplier<CompletionStage<ExecutionInfo>> request) {
    if (driven.containsKey(id)) {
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

  private Optional<Request> prepare(
      String id, ExecutionRequest request, Function<Replay, Workflows.Resolved> resolve) {
    // The state is read first: whatever it has of this execution, the list then has too.
    Replay replay = replays.of(request.deploymentId());
    if (catalog.execution(id).isPresent()) {
      requireRepeat(id, request, replay, resolve);
      return Optional.empty();
    }
    Deployment state = replay.deployment().orMissing(request.deploymentId());
    world.vault().requireKeyOf(request.deploymentId());
    Order order = order(id, request, resolve.apply(replay));
    if (state.busy().isPresent() && !request.queue()) {
      throw state.busy().get();
    }
    if (state.queue().size() >= LONGEST_QUEUE) {
      throw new Refusal(
          Refusal.Reason.OVERLOADED,
          "%d executions of '%s' are queued already"
              .formatted(LONGEST_QUEUE, request.deploymentId()));
    }
    if (order.implementation().isBuiltIn(Uninstall.NAME) && !request.force()) {
      if (Uninstall.isRecursive(order.parameters())) {
        new Descendants(catalog, request.deploymentId()).requireUnused(request.requestedBy());
      } else {
        new Dependencies(catalog)
            .requireUnused(request.deploymentId(), "uninstall", request.requestedBy());
      }
    }
    return Optional.of(
        state.busy().isPresent()
            ? planner.queue(order, state, replay.view())
            : planner.start(order, state, replay.view()));
  }

  private Order order(String id, ExecutionRequest request, Workflows.Resolved workflow) {
    return new Order(
        id,
        request.workflowId(),
        workflow.implementation(),
        workflow.parameters(),
        retriesOf(request),
        request.requestedBy(),
        request.causedBy(),
        parts.clock().instant(),
        request
            .idempotencyKey()
            .map(any -> IdempotencyKeys.digestOf(request, workflow.parameters())));
  }

  Caretaker caretaker() {
    return caretaker;
  }

  @Override
  public CompletionStage<Void> catchUp() {
    return caretaker.catchUp();
  }

  @Override
  public CompletionStage<Void> whenIdle() {
    return switchboard.untilClosed(underway.whenNone().toCompletableFuture());
  }

  @Override
  public CompletionStage<Void> whenSettled(String deploymentId) {
    return switchboard
        .call(() -> new Dependencies(catalog).touchedBy(deploymentId))
        .thenCompose(
            ids -> switchboard.untilClosed(underway.whenNoEffectOf(ids).toCompletableFuture()));
  }

  RetryPolicy retriesOf(ExecutionRequest request) {
    RetryPolicy usual = parts.settings().retries();
    RetryPolicy asked =
        new RetryPolicy(
            request.taskRetries().orElse(usual.limit()),
            request.taskRetryInterval().orElse(usual.interval()));
    if (asked.limit() < -1 || asked.interval().isNegative()) {
      throw new Refusal(
          Refusal.Reason.INVALID,
          "task retries must be -1 (no limit) or more, and their interval must not be negative");
    }
    return asked;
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
    return switchboard
        .call(() -> unlocked(readable(require(id))))
        .thenCompose(
            execution ->
                execution.status().hasEnded()
                    ? CompletableFuture.completedStage(execution)
                    : lending(
                        environment,
                        execution.deploymentId(),
                        id,
                        execution.causedBy(),
                        () ->
                            keepDriving(execution.deploymentId(), id)
                                .thenCompose(ended -> get(id))));
  }

  /** Without its key an execution could only fail. One that is being cancelled needs none. */
  private ExecutionInfo unlocked(ExecutionInfo execution) {
    if (EnumSet.of(ExecutionStatus.STARTED, ExecutionStatus.QUEUED).contains(execution.status())
        && !driven.containsKey(execution.id())) {
      world.vault().requireKeyOf(execution.deploymentId());
    }
    return execution;
  }

  /**
   * A damaged history would pause the execution for ever, and too small a heap would end the
   * process at each start. Both are refused here, by name.
   */
  private ExecutionInfo readable(ExecutionInfo execution) {
    if (!execution.status().hasEnded() && !driven.containsKey(execution.id())) {
      Deployment state = replays.of(execution.deploymentId()).deployment();
      state
          .revision()
          .ifPresent(
              revision -> heap.requireRoomFor(archive.layout(revision.topology()).topology()));
      state
          .latest()
          .ifPresent(open -> open.phases().forEach(phase -> archive.schedule(phase.schedule())));
    }
    return execution;
  }

  private CompletionStage<Reply> keepDriving(String deploymentId, String id) {
    CompletionStage<Reply> ended =
        driven.computeIfAbsent(
            id, key -> switchboard.drive(deploymentId, id, UUID.randomUUID().toString()));
    underway.add(ended);
    return ended.whenComplete((reply, failure) -> driven.remove(id, ended));
  }

  @Override
  public CompletionStage<ExecutionInfo> cancel(String id, Cancellation how, String requestedBy) {
    return switchboard
        .call(() -> readable(require(id)))
        .thenCompose(
            execution -> {
              if (execution.status().hasEnded()) {
                throw new Refusal(
                    Refusal.Reason.CONFLICT,
                    "the execution %s has ended already, as %s"
                        .formatted(id, execution.status().label()));
              }
              return submit(
                  execution.deploymentId(),
                  id,
                  () -> Optional.of(new Request.Cancel(id, how, requestedBy)));
            });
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
    return switchboard
        .call(() -> readable(require(id)))
        .thenCompose(
            execution ->
                lending(
                    environment,
                    execution.deploymentId(),
                    id,
                    execution.causedBy(),
                    () ->
                        submit(
                            execution.deploymentId(),
                            id,
                            () -> resumption(require(id), resetOperations, requestedBy))));
  }

  private Optional<Request> resumption(ExecutionInfo execution, boolean reset, String requestedBy) {
    Replay replay = replays.of(execution.deploymentId());
    Deployment state = replay.deployment();
    if (state.isOpen(execution.id())) {
      return Optional.empty();
    }
    world.vault().requireKeyOf(execution.deploymentId());
    return Optional.of(planner.resume(execution, state, replay.view(), reset, requestedBy));
  }

  @Override
  public CompletionStage<List<WorkflowInfo>> workflows(String deploymentId) {
    return switchboard.call(
        () -> {
          Deployment state = replays.of(deploymentId).deployment().orMissing(deploymentId);
          return parts.workflows().offeredBy(archive.layout(state.topology()).plan());
        });
  }

  @Override
  public CompletionStage<Resumability> resumability(String id) {
    return switchboard.call(
        () -> {
          ExecutionInfo execution = require(id);
          Replay replay = replays.of(execution.deploymentId());
          return replay.deployment().isOpen(id)
              ? Resumability.POSSIBLE
              : planner.resumption(execution, replay.deployment(), replay.view()).resumability();
        });
  }

  /** Has the deployment decide a request about an execution, and then keeps that going. */
  private CompletionStage<ExecutionInfo> submit(
      String deploymentId, String id, Supplier<Optional<Request>> prepare) {
    return switchboard
        .submit(deploymentId, prepare)
        .thenCompose(
            journaled -> {
              // A drive from before this request may be about to answer for an earlier end.
              driven.remove(id);
              keepDriving(deploymentId, id);
              return get(id);
            });
  }

  @Override
  public CompletionStage<ExecutionInfo> get(String id) {
    return switchboard.call(() -> require(id));
  }

  @Override
  public CompletionStage<List<ExecutionInfo>> list() {
    return switchboard.call(catalog::executions);
  }

  @Override
  public CompletionStage<List<ExecutionInfo>> list(String deploymentId) {
    return switchboard.call(
        () -> {
          if (catalog.deployment(deploymentId).isEmpty()) {
            throw Deployment.missing(deploymentId);
          }
          return catalog.executionsOf(deploymentId);
        });
  }

  @Override
  public CompletionStage<List<ExecutionInfo>> unfinished() {
    return switchboard.call(catalog::unfinishedExecutions);
  }

  private ExecutionInfo require(String id) {
    return catalog.execution(id).orElseThrow(() -> missing(id));
  }

  static Refusal missing(String id) {
    return new Refusal(Refusal.Reason.NOT_FOUND, "there is no execution '%s'".formatted(id));
  }
}
