package dev.orrery.engine.operation;

import dev.orrery.api.CommandEnvironment;
import dev.orrery.api.Digest;
import dev.orrery.api.LogLevel;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.EvaluationException;
import dev.orrery.dsl.api.Evaluator;
import dev.orrery.dsl.api.Scope;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.dsl.api.imports.AllowedUrls;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.PluginProperties;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.folder.AttemptFolders;
import dev.orrery.engine.instance.state.InstanceStates;
import dev.orrery.engine.property.PropertyDraft;
import dev.orrery.engine.property.PropertyWrites;
import dev.orrery.engine.store.vault.SensitiveValueTracker;
import dev.orrery.spi.plugin.InstanceHandle;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Neighbourhood;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.PluginCode;
import dev.orrery.spi.plugin.Subject;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** One attempt, as its plugin sees it. */
public final class OperationInvocation implements Invocation {
  /** Which attempt at its step this is. */
  public record AttemptInfo(
      String idempotencyKey, int retryNumber, boolean followsInterruption, Duration waited) {}

  /** Returns once this engine is sure that it has not been replaced. */
  public interface OwnershipCheck {
    void awaitOwnership() throws InterruptedException;
  }

  /** A way to wait for the engine. */
  public interface Waiter {
    void await(CountDownLatch done) throws InterruptedException;
  }

  /** The instance that runs the attempt. Each method may be called from any thread. */
  public interface Owner {
    /** Stores the attempt's writes so far, and says whether they fitted. */
    void checkpoint(OperationInvocation call, Consumer<Boolean> stored);

    /** Runs the task shortly. */
    void soon(Runnable task);

    /**
     * The time that an attempt waits for another, or pauses, does not count towards its time-out.
     */
    void waiting(boolean isWaiting);
  }

  private final PhaseContext context;
  private final ResolvedOperation operation;
  private final AttemptInfo info;
  private final int life;
  private final SensitiveValueTracker tracker;
  private final AttemptState attemptState;
  private final AttemptFolders folders;
  private final AttemptLog log;
  private final Owner owner;
  private final Optional<TargetReadLock> readLock;
  private final InputRecorder recorder = new InputRecorder();
  private final AtomicBoolean commitDue = new AtomicBoolean();
  private int pauses;
  private volatile Value.@Nullable Dict inputs;
  private volatile OwnershipCheck ownership = () -> {};
  private volatile Waiter waiter = CountDownLatch::await;

  /**
   * Prepares an attempt, and does no work.
   *
   * @param states the instances as they are now
   */
  public OperationInvocation(
      PhaseContext context,
      ResolvedOperation operation,
      AttemptInfo info,
      InstanceStates states,
      LogBuffer logBuffer,
      Owner owner) {
    this.context = context;
    this.operation = operation;
    this.info = info;
    this.tracker = new SensitiveValueTracker(context.secrecy(), context.knownSecrets());
    this.readLock =
        operation
            .targetId()
            .map(id -> new TargetReadLock(states.readLocksAt(id), operation, this::waiting));
    this.folders =
        new AttemptFolders(
            context.workFolders(), this, operation.ref().runnerId(), context.fileList());
    this.attemptState = new AttemptState(context, operation, states, tracker, folders, readLock);
    this.log = new AttemptLog(logBuffer, context, operation.ref());
    this.owner = owner;
    this.life = states.of(operation.ref().runnerId()).life();
  }

  public ResolvedOperation resolved() {
    return operation;
  }

  /** Changes whenever the instance that runs the attempt is deleted, or begins to be installed. */
  public int life() {
    return life;
  }

  public PhaseContext context() {
    return context;
  }

  /** Waits for an answer of the engine's, and throws its refusal if it is one. */
  public <T> T await(CompletionStage<T> answer) throws InterruptedException {
    CountDownLatch done = new CountDownLatch(1);
    var unused = answer.whenComplete((result, failure) -> done.countDown());
    waiter.await(done);
    try {
      return answer.toCompletableFuture().join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  public Evaluator evaluator() {
    return attemptState.evaluator();
  }

  /**
   * Fixes the inputs' values for this attempt.
   *
   * @throws EvaluationException if one of them has none
   */
  public void evaluateInputs() {
    Map<String, Expression> all = operation.inputs();
    tracker.note(operation.step().inputs());
    attemptState.noteOwnSecrets();
    Value.Dict evaluated = evaluator().evaluate(all, operation.scope());
    inputs = folders.withLocalPaths(tracker.reveal(evaluated));
    recorder.note(all, evaluated);
  }

  /**
   * Stores the attempt's files, inputs and log, and gives its outcome as it may be stored. It may
   * block.
   */
  public Outcome settle(Outcome reported) {
    Outcome outcome = folders.settle(reported);
    recorder.store(context, tracker, log);
    log.store();
    if (outcome instanceof Outcome.Done done) {
      return PropertyDraft.isTooDeep(done.result())
          ? Outcome.aborted("its result is nested too deeply to be stored")
          : Outcome.done(tracker.conceal(done.result()));
    }
    if (outcome instanceof Outcome.Failed failed) {
      return new Outcome.Failed(tracker.mask(failed.message()), failed.retryAfter());
    }
    if (outcome instanceof Outcome.Retry retry) {
      return new Outcome.Retry(tracker.mask(retry.message()), retry.retryAfter());
    }
    if (outcome instanceof Outcome.Await await) {
      return new Outcome.Await(tracker.mask(await.message()), await.atMost(), await.cursor());
    }
    return Outcome.aborted(tracker.mask(((Outcome.Aborted) outcome).message()));
  }

  /** Ends the attempt, and says what it did. */
  public Report finish(Outcome outcome) {
    log.close();
    noteWrites();
    readLock.ifPresent(held -> held.note(outcome));
    return new Report(outcome, ownWrites(), otherWrites(), recorder.stored());
  }

  /** Notes that these of its writes are stored now, and need not be again. */
  public void stored(PropertyWrites own, PropertyWrites other) {
    noteWrites();
    attemptState.draftOf(operation.ref().runnerId()).stored(own);
    operation.ref().otherEndId().ifPresent(id -> attemptState.draftOf(id).stored(other));
  }

  private void noteWrites() {
    readLock.ifPresent(
        held -> held.note(attemptState.writesTo(operation.targetId().orElseThrow())));
  }

  /** The attempt is being stopped. */
  public void hurry() {
    readLock.ifPresent(TargetReadLock::hurry);
  }

  /** Lets the next attempt read the target, once all that this one wrote can be seen. */
  public void release() {
    readLock.ifPresent(TargetReadLock::release);
  }

  public PropertyWrites ownWrites() {
    return attemptState.writesTo(operation.ref().runnerId());
  }

  public PropertyWrites otherWrites() {
    return operation.ref().otherEndId().map(attemptState::writesTo).orElse(PropertyWrites.NONE);
  }

  /** An attempt's outcome, with its writes to its own instance and to the other end. */
  public record Report(
      Outcome outcome, PropertyWrites own, PropertyWrites other, Optional<Digest> inputs) {}

  /** The outcome of an attempt that threw. */
  public static Outcome outcomeOf(Throwable thrown) {
    if (thrown instanceof Refusal refusal) {
      String why = String.valueOf(refusal.getMessage());
      if (refusal.reason() == Refusal.Reason.UNAVAILABLE) {
        // The storage's absence is not the operation's failure, and uses none of its retries.
        return Outcome.await(why, Duration.ofSeconds(2));
      }
      return EnumSet.of(Refusal.Reason.BUSY, Refusal.Reason.OVERLOADED).contains(refusal.reason())
          ? Outcome.failed(why)
          : Outcome.aborted(why);
    }
    return thrown instanceof EvaluationException
        ? Outcome.aborted(String.valueOf(thrown.getMessage()))
        : Outcome.failed(thrown.toString());
  }

  @Override
  public Pause pauseTimeout() {
    waiting(true);
    return () -> waiting(false);
  }

  /** Pauses may overlap, and the owner hears of the first and the last. */
  private synchronized void waiting(boolean begins) {
    pauses += begins ? 1 : -1;
    if (pauses == (begins ? 1 : 0) && operation.mapping().timeout().isPresent()) {
      owner.waiting(begins);
    }
  }

  void holdBy(OwnershipCheck given) {
    ownership = given;
  }

  @Override
  public void confirmTurn() throws InterruptedException {
    ownership.awaitOwnership();
  }

  /**
   * Fits the attempt to a simulation, which has one thread.
   *
   * @param perform is run once the attempt can read without waiting
   */
  public void simulate(Waiter other, Runnable perform, Executor loop) {
    waiter = other;
    readLock.ifPresentOrElse(own -> own.whenFree(perform, loop), perform);
  }

  @Override
  public void checkpoint() throws InterruptedException {
    if (otherWrites().isEmpty()) {
      var unused = commit();
    }
  }

  @Override
  public boolean commit() throws InterruptedException {
    if (ownWrites().isEmpty() && otherWrites().isEmpty()) {
      return true;
    }
    CompletableFuture<Boolean> stored = new CompletableFuture<>();
    owner.checkpoint(this, stored::complete);
    return await(stored);
  }

  @Override
  public void commitSoon() {
    if (!ownWrites().isEmpty() && commitDue.compareAndSet(false, true)) {
      owner.soon(
          () -> {
            commitDue.set(false);
            owner.checkpoint(this, stored -> {});
          });
    }
  }

  @Override
  public String operation() {
    return operation.step().name();
  }

  @Override
  public String task() {
    return operation.mapping().task();
  }

  @Override
  public Value.Dict inputs() {
    return Objects.requireNonNull(inputs, "the inputs have not been evaluated");
  }

  @Override
  public Subject subject() {
    return attemptState.subject();
  }

  @Override
  public String deploymentId() {
    return context.deploymentId();
  }

  @Override
  public String blueprintId() {
    return context.blueprintId();
  }

  @Override
  public String executionId() {
    return context.executionId();
  }

  @Override
  public String workflowId() {
    return context.workflowId();
  }

  @Override
  public int retryNumber() {
    return info.retryNumber();
  }

  @Override
  public int maxRetries() {
    return context.retries().forOperation(operation.mapping()).limit();
  }

  @Override
  public String idempotencyKey() {
    return info.idempotencyKey();
  }

  @Override
  public boolean followsInterruption() {
    return info.followsInterruption();
  }

  @Override
  public Duration waited() {
    return info.waited();
  }

  @Override
  public Neighbourhood neighbourhood() {
    return context.deploymentAccess().apply(this);
  }

  @Override
  public Optional<byte[]> resource(String path) {
    return resourceFile(path).map(FileContent::get);
  }

  @Override
  public Optional<FileContent> resourceFile(String path) {
    return operation
        .namespaces()
        .flatMap(prefix -> context.files().apply(prefix + path).stream())
        .findFirst();
  }

  @Override
  public void log(LogLevel level, String message) {
    log.add(level, tracker.mask(LogBuffer.cut(message)));
  }

  /** It is masked before it is cut, since half a secret would not be recognised. */
  void logStackTrace(Throwable thrown) {
    String trace = tracker.mask(ExceptionUtils.getStackTrace(thrown).stripTrailing());
    log.add(LogLevel.ERROR, LogBuffer.cut(trace));
  }

  @Override
  public Value marked(Value value) {
    return tracker.mark(value);
  }

  @Override
  public AllowedUrls allowedUrls() {
    return context.imports().allowedUrls();
  }

  @Override
  public Optional<Path> caFile() {
    return context.imports().network().caFile();
  }

  @Override
  public Optional<CommandEnvironment> commandEnvironment() {
    return context.environments().of(context.executionId());
  }

  @Override
  public Path workFolder() throws IOException {
    return folders.work();
  }

  @Override
  public Path blueprintFolder(String id) throws IOException {
    return folders.blueprint(id);
  }

  @Override
  public Path resourcesFolder() throws IOException {
    return folders.resources();
  }

  @Override
  public String workFolderName() {
    return context.workFolders().nameOnHosts(deploymentId());
  }

  @Override
  public String plugin() {
    return operation.mapping().plugin();
  }

  @Override
  public Map<String, Value.Dict> declaredPlugins() {
    return operation.layout().plan().plugins();
  }

  @Override
  public Value.Dict pluginProperties() {
    var properties =
        new PluginProperties(declaredPlugins().getOrDefault(plugin(), Value.Dict.EMPTY));
    return properties.with(evaluated(properties.values())).declared();
  }

  @Override
  public Value.Dict resourceTags() {
    return evaluated(operation.layout().plan().settings().resourceTags());
  }

  private Value.Dict evaluated(Map<String, Expression> expressions) {
    return tracker.reveal(evaluator().evaluate(expressions, Scope.deployment()));
  }

  @Override
  public Optional<PluginCode> codeOf(String plugin) {
    return context.code().apply(plugin);
  }

  @Override
  public Optional<InstanceHandle> agentHost() {
    return operation.agent(evaluator()).flatMap(any -> subject().runner().host());
  }

  @Override
  public List<InstanceHandle> instancesOfType(String type) {
    return attemptState.instancesOfType(type);
  }

  @Override
  public Value.Dict providerContext() {
    return tracker.reveal(context.providerContext().get());
  }

  @Override
  public Value revealed(Value value) {
    return folders.withLocalPaths(tracker.reveal(value));
  }
}
