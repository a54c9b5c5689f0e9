package dev.orrery.engine.runtime;

import dev.orrery.api.Refusal;
import dev.orrery.engine.deployment.DeploymentChange;
import dev.orrery.engine.deployment.DeploymentCommand;
import dev.orrery.engine.deployment.DeploymentGateway;
import dev.orrery.engine.deployment.DeploymentReply;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.AskPattern;
import org.jspecify.annotations.Nullable;

/** Runs the facade's blocking work, and sends its requests to deployments until they answer. */
public final class DeploymentClient implements DeploymentGateway {
  /**
   * A deployment counts as unreachable after so many sends, and no sooner than a node can drain.
   */
  private static final int FEWEST_SENDS = 12;

  private static final Duration SHORTEST_WAIT = Duration.ofMinutes(1);

  private final ActorHost actors;
  private final Executor blocking;
  private final Executor callbacks;
  private final EngineSettings settings;
  private final Supplier<BiConsumer<String, DeploymentCommand>> startRegion;
  private final Set<Runnable> failWhenClosed = ConcurrentHashMap.newKeySet();
  private final AtomicInteger openRequests = new AtomicInteger();
  private final Set<Runnable> driveAgain = ConcurrentHashMap.newKeySet();
  private final AtomicReference<@Nullable Refusal> closed = new AtomicReference<>();
  private @Nullable CompletableFuture<BiConsumer<String, DeploymentCommand>> region;

  public DeploymentClient(
      ActorHost actors,
      Executor blocking,
      Executor callbacks,
      EngineSettings settings,
      Supplier<BiConsumer<String, DeploymentCommand>> startRegion) {
    this.actors = actors;
    this.blocking = blocking;
    this.callbacks = callbacks;
    this.settings = settings;
    this.startRegion = startRegion;
  }

  public static Refusal closed() {
    return new Refusal(Refusal.Reason.UNAVAILABLE, "the engine is closed");
  }

  @Override
  public <T> CompletionStage<T> call(Supplier<T> work) {
    try {
      return untilClosed(CompletableFuture.supplyAsync(work, blocking));
    } catch (RejectedExecutionException e) {
      return CompletableFuture.failedStage(whyClosed());
    }
  }

  public CompletionStage<Void> run(Runnable work) {
    return call(() -> {
          work.run();
          return true;
        })
        .thenAccept(done -> {});
  }

  public CompletionStage<Void> warmUp() {
    return region().thenAccept(started -> {});
  }

  @Override
  public CompletionStage<Void> submit(
      String deploymentId, Supplier<Optional<DeploymentChange>> prepare) {
    openRequests.incrementAndGet();
    return decide(deploymentId, prepare)
        .whenComplete((done, failure) -> openRequests.decrementAndGet());
  }

  /** Whether any request has been submitted, and has no answer yet. */
  public boolean hasOpenRequests() {
    return openRequests.get() > 0;
  }

  private CompletionStage<Void> decide(
      String deploymentId, Supplier<Optional<DeploymentChange>> prepare) {
    return call(prepare)
        .thenCompose(
            request ->
                request
                    .map(each -> ask(deploymentId, to -> new DeploymentCommand.Decide(each, to)))
                    .orElse(CompletableFuture.completedStage(new DeploymentReply.Done())))
        .thenCompose(
            reply -> {
              if (reply instanceof DeploymentReply.Refused refused) {
                throw Refusal.of(refused.reason(), refused.code(), refused.message());
              }
              return reply instanceof DeploymentReply.Stale
                  ? decide(deploymentId, prepare)
                  : CompletableFuture.completedStage(null);
            });
  }

  /** Keeps the execution going, through any failure of the storage, until it has ended. */
  public CompletionStage<DeploymentReply> drive(
      String deploymentId, String executionId, String caller) {
    CompletableFuture<DeploymentReply> answer = new CompletableFuture<>();
    AtomicLong rounds = new AtomicLong();
    Runnable begin =
        () -> {
          long round = rounds.incrementAndGet();
          keepDriving(
              deploymentId,
              (atOnce, to) -> new DeploymentCommand.Drive(executionId, caller, atOnce, to),
              true,
              () -> rounds.get() == round,
              answer);
        };
    driveAgain.add(begin);
    var unused = answer.whenComplete((reply, failure) -> driveAgain.remove(begin));
    begin.run();
    return untilClosed(answer);
  }

  /** Asks anew for all that is being driven, since whoever had heard may be gone. */
  public void driveAllAgain() {
    driveAgain.forEach(Runnable::run);
  }

  /**
   * It asks often until the deployment has heard, and then seldom, so that a long wait costs
   * nothing.
   */
  private void keepDriving(
      String deploymentId,
      BiFunction<Boolean, ActorRef<DeploymentReply>, DeploymentCommand> drive,
      boolean atOnce,
      BooleanSupplier current,
      CompletableFuture<DeploymentReply> answer) {
    if (answer.isDone() || !current.getAsBoolean()) {
      return;
    }

    Duration timeout = atOnce ? settings.resendInterval() : settings.longestResendInterval();
    Runnable again = () -> keepDriving(deploymentId, drive, true, current, answer);
    sendOnce(
        deploymentId,
        to -> drive.apply(atOnce, to),
        timeout,
        answer,
        again,
        reply -> {
          if (reply instanceof DeploymentReply.Driving) {
            keepDriving(deploymentId, drive, false, current, answer);
          } else if (reply instanceof DeploymentReply.Stale) {
            new DelayedTasks(actors, blocking).after(settings.resendInterval(), again);
          } else {
            answer.complete(reply);
          }
        });
  }

  private CompletionStage<DeploymentReply> ask(
      String deploymentId, Function<ActorRef<DeploymentReply>, DeploymentCommand> command) {
    CompletableFuture<DeploymentReply> answer = new CompletableFuture<>();
    send(
        deploymentId,
        command,
        Math.max(FEWEST_SENDS, SHORTEST_WAIT.dividedBy(settings.resendInterval())),
        answer);
    return untilClosed(answer);
  }

  private void send(
      String deploymentId,
      Function<ActorRef<DeploymentReply>, DeploymentCommand> command,
      long sends,
      CompletableFuture<DeploymentReply> answer) {
    if (sends == 0) {
      answer.completeExceptionally(
          new Refusal(
              Refusal.Reason.UNAVAILABLE,
              "the journal cannot be written, so the request may or may not have taken effect"));
    } else {
      sendOnce(
          deploymentId,
          command,
          settings.resendInterval(),
          answer,
          () -> send(deploymentId, command, sends - 1, answer),
          answer::complete);
    }
  }

  private void sendOnce(
      String deploymentId,
      Function<ActorRef<DeploymentReply>, DeploymentCommand> command,
      Duration timeout,
      CompletableFuture<DeploymentReply> answer,
      Runnable unanswered,
      Consumer<DeploymentReply> answered) {
    region()
        .thenCompose(to -> ask(replyTo -> to.accept(deploymentId, command.apply(replyTo)), timeout))
        .whenComplete(
            (reply, failure) -> {
              if (failure == null) {
                answered.accept(reply);
              } else if (isClosed() || !(failure.getCause() instanceof TimeoutException)) {
                answer.completeExceptionally(isClosed() ? whyClosed() : failure);
              } else {
                unanswered.run();
              }
            });
  }

  /** The message that asking makes is never sent: the region takes the command itself. */
  private CompletionStage<DeploymentReply> ask(
      Consumer<ActorRef<DeploymentReply>> send, Duration timeout) {
    ActorSystem<?> system = actors.system();
    return AskPattern.<Boolean, DeploymentReply>ask(
        system.ignoreRef(),
        replyTo -> {
          send.accept(replyTo);
          return true;
        },
        timeout,
        system.scheduler());
  }

  private synchronized CompletionStage<BiConsumer<String, DeploymentCommand>> region() {
    if (region == null || region.isCompletedExceptionally()) {
      region = call(startRegion).toCompletableFuture();
    }
    return region;
  }

  /** Waits for the work, but no longer than this, and says whether it has ended. */
  public CompletionStage<Boolean> atMost(Duration time, CompletionStage<?> work) {
    CompletableFuture<Boolean> ended = new CompletableFuture<>();
    new DelayedTasks(actors, blocking).after(time, () -> ended.complete(false));
    return untilClosed(ended.applyToEither(work.thenApply(any -> true), Function.identity()));
  }

  public <T> CompletionStage<T> untilClosed(CompletableFuture<T> future) {
    Runnable fail = () -> future.completeExceptionally(whyClosed());
    failWhenClosed.add(fail);
    if (isClosed()) {
      fail.run();
    }
    return future.whenCompleteAsync((result, failure) -> failWhenClosed.remove(fail), callbacks);
  }

  private boolean isClosed() {
    return closed.get() != null;
  }

  private Refusal whyClosed() {
    return Objects.requireNonNullElseGet(closed.get(), DeploymentClient::closed);
  }

  /** Fails all that is still waiting. The first reason stays. */
  public void close(Refusal why) {
    closed.compareAndSet(null, why);
    failWhenClosed.forEach(Runnable::run);
  }
}
