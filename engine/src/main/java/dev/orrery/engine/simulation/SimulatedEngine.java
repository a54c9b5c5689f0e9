package dev.orrery.engine.simulation;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.Orrery;
import dev.orrery.api.Refusal;
import dev.orrery.engine.Engine;
import dev.orrery.engine.EngineRuntime;
import dev.orrery.engine.execution.HeapBudget;
import dev.orrery.engine.instance.AttemptShutdown;
import dev.orrery.engine.operation.ConcurrencyLimiter;
import dev.orrery.engine.runtime.ActorHost;
import dev.orrery.engine.runtime.EngineSettings;
import dev.orrery.engine.runtime.Placement;
import dev.orrery.engine.runtime.StateObserver;
import dev.orrery.engine.store.vault.MasterKeySource;
import dev.orrery.engine.workflow.registry.WorkflowRegistry;
import dev.orrery.spi.storage.Catalog;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** The real engine on a {@link VirtualSystem} and a store in memory, which can be made to crash. */
public final class SimulatedEngine implements AutoCloseable {
  /** So few that a short simulation recovers from snapshots too. */
  private static final int EVENTS_PER_SNAPSHOT = 1;

  private final VirtualSystem system;
  private final EventLoop loop;
  private final MemoryStorage storage;
  private final EngineSettings settings;
  private final WorkflowRegistry workflows;
  private final VirtualRunner.OperationStub stub;
  private final StateObserver observer;
  private Orrery engine;
  private BooleanSupplier crashAfterWrite = () -> false;
  private double writeFailureRate;
  private int writes;
  private int executions;
  private int crashes;
  private boolean down;
  private boolean autonomous;

  public SimulatedEngine(
      VirtualSystem system,
      EventLoop loop,
      MemoryStorage storage,
      EngineSettings settings,
      WorkflowRegistry workflows,
      VirtualRunner.OperationStub stub,
      StateObserver observer) {
    this.system = system;
    this.loop = loop;
    this.storage = storage;
    this.settings = settings;
    this.workflows = workflows;
    this.stub = stub;
    this.observer = observer;
    this.executions = storage.catalog().executions().size();
    this.engine = newEngine();
    storage.decideWritesBy(this::outcomeOfWrite, this::afterWrite);
  }

  private Orrery newEngine() {
    ActorHost actors = system.newHost();
    EngineRuntime runtime =
        new EngineRuntime(
            settings,
            workflows,
            (facade, documents) -> {
              throw Refusal.unsupported("a simulation has no REST API");
            },
            new VirtualRunner(loop, stub, () -> down),
            actors,
            new Placement.SingleNode(actors, autonomous),
            loop,
            () -> new UUID(0, ++executions).toString(),
            loop,
            loop,
            EVENTS_PER_SNAPSHOT,
            observer,
            new ConcurrencyLimiter(settings.concurrency()),
            new HeapBudget(settings.executionMemory()),
            new AttemptShutdown());
    return Engine.start(runtime, storage, MasterKeySource.FIXED, () -> {});
  }

  private MemoryStorage.WriteOutcome outcomeOfWrite() {
    boolean fails = !down && loop.happens(writeFailureRate);
    if (down || (fails && loop.happens(0.5))) {
      return MemoryStorage.WriteOutcome.LOST;
    }
    return fails
        ? MemoryStorage.WriteOutcome.STORED_UNACKNOWLEDGED
        : MemoryStorage.WriteOutcome.STORED;
  }

  private boolean afterWrite() {
    writes++;
    down = crashAfterWrite.getAsBoolean();
    return !down;
  }

  /** Replaces the engine by one that works by itself, as all after it do. */
  public void becomeAutonomous() {
    autonomous = true;
    crash();
  }

  /** Lets nothing more be stored. The call that is being awaited then replaces the engine. */
  public void die() {
    down = true;
  }

  /** The engine as it is now; a crash replaces it. */
  public Orrery engine() {
    return engine;
  }

  public MemoryStorage storage() {
    return storage;
  }

  /** How many atomic writes the journal has taken. */
  public int writes() {
    return writes;
  }

  public int crashes() {
    return crashes;
  }

  /** Asks after each write whether the engine dies before it hears of that write. */
  public void crashAfterWriteIf(BooleanSupplier condition) {
    crashAfterWrite = condition;
  }

  /** Makes this share of the journal's writes fail, half of them after they were stored. */
  public void failWrites(double rate) {
    writeFailureRate = rate;
  }

  /** Kills the engine with all that it was doing, and starts another on the same store. */
  public void crash() {
    close();
    crashes++;
    down = false;
    engine = newEngine();
  }

  /**
   * Runs until a call to the engine completes. After a crash the call is made again, so it must be
   * safe to repeat.
   */
  public <T> T await(Function<Orrery, CompletionStage<T>> call) {
    while (true) {
      CompletableFuture<T> result = call.apply(engine).toCompletableFuture();
      loop.runUntil(() -> down || result.isDone());
      if (!down) {
        return resultOf(result);
      }
      crash();
    }
  }

  private static <T> T resultOf(CompletableFuture<T> result) {
    if (!result.isDone()) {
      throw new IllegalStateException("the engine is waiting, and nothing is left to happen");
    }
    try {
      return result.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** Runs a workflow to its end, through any crash, as an operator who resumes it would. */
  public ExecutionInfo execute(ExecutionRequest request) {
    String id = start(request).id();
    return await(orrery -> orrery.executions().drive(id));
  }

  /** Starts a workflow once, whatever crashes meanwhile. */
  public ExecutionInfo start(ExecutionRequest request) {
    Catalog catalog = storage.catalog();
    int before = catalog.executionsOf(request.deploymentId()).size();
    return await(
        orrery ->
            catalog.executionsOf(request.deploymentId()).stream()
                .skip(before)
                .findFirst()
                .map(CompletableFuture::completedStage)
                .orElseGet(() -> orrery.executions().start(request)));
  }

  @Override
  public void close() {
    down = true;
    engine.close();
  }
}
