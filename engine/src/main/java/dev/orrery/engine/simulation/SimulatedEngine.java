package dev.orrery.engine.simulation;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.Orrery;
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
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;

/** The real engine on a {@link VirtualSystem} and a store in memory, which can be made to crash. */
public final class SimulatedEngine implements AutoCloseable {
  /** The engine died while a call was awaited. */
  public static final class Died extends RuntimeException {
    private static final long serialVersionUID = 1;

    private Died() {
      super("the simulated engine has died", null, false, false);
    }
  }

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
  private Supplier<MemoryStorage.WriteOutcome> writeOutcomes =
      () -> MemoryStorage.WriteOutcome.STORED;
  private Supplier<String> executionIds;
  private Config restSettings = ConfigFactory.empty();
  private int writes;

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
    AtomicInteger executions = new AtomicInteger(storage.catalog().executions().size());
    this.executionIds = () -> new UUID(0, executions.incrementAndGet()).toString();
    this.engine = newEngine();
    storage.decideWritesBy(this::outcomeOfWrite, this::afterWrite);
  }

  private Orrery newEngine() {
    ActorHost actors = system.newHost();
    EngineRuntime runtime =
        new EngineRuntime(
            settings,
            workflows,
            (facade, documents) ->
                new SimulatedRestApi(
                    facade, documents, EngineSettings.withDefaults(restSettings), loop, () -> down),
            new VirtualRunner(loop, stub, () -> down),
            actors,
            new Placement.SingleNode(actors, autonomous),
            loop,
            () -> executionIds.get(),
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
    return down ? MemoryStorage.WriteOutcome.LOST : writeOutcomes.get();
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
    decideWritesBy(
        () -> {
          if (!loop.happens(rate)) {
            return MemoryStorage.WriteOutcome.STORED;
          }
          return loop.happens(0.5)
              ? MemoryStorage.WriteOutcome.LOST
              : MemoryStorage.WriteOutcome.STORED_UNACKNOWLEDGED;
        });
  }

  public void decideWritesBy(Supplier<MemoryStorage.WriteOutcome> outcomes) {
    writeOutcomes = outcomes;
  }

  public void configureRestApi(Config given) {
    restSettings = given;
  }

  public void takeExecutionIdsFrom(Supplier<String> ids) {
    executionIds = ids;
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
      try {
        return awaitOnce(call);
      } catch (Died e) {
        crash();
      }
    }
  }

  /**
   * Runs until a call to the engine completes.
   *
   * @throws Died if the engine dies first. No other takes its place
   */
  public <T> T awaitOnce(Function<Orrery, CompletionStage<T>> call) {
    CompletableFuture<T> result = call.apply(engine).toCompletableFuture();
    loop.runUntil(() -> down || result.isDone());
    if (down) {
      throw new Died();
    }
    return resultOf(result);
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
    return await(
        startingAfter(storage.catalog().executionsOf(request.deploymentId()).size(), request));
  }

  /**
   * A call that starts a workflow, unless its deployment has more executions than these already.
   */
  public Function<Orrery, CompletionStage<ExecutionInfo>> startingAfter(
      int executions, ExecutionRequest request) {
    return orrery ->
        storage.catalog().executionsOf(request.deploymentId()).stream()
            .skip(executions)
            .findFirst()
            .map(CompletableFuture::completedStage)
            .orElseGet(() -> orrery.executions().start(request));
  }

  @Override
  public void close() {
    down = true;
    engine.close();
  }
}
