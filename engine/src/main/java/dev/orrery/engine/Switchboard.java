package dev.orrery.engine;

import dev.orrery.api.Refusal;
import dev.orrery.engine.deployment.DeploymentCommand;
import dev.orrery.engine.deployment.LocalRegion;
import dev.orrery.engine.deployment.Reply;
import dev.orrery.engine.deployment.Request;
import dev.orrery.engine.deployment.Requests;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.AskPattern;
import org.jspecify.annotations.Nullable;

/** The facade's way to the storage's threads and to the deployments. */
final class Switchboard implements Requests {
  /** How often a request is sent before the deployment counts as unreachable. */
  private static final int MOST_SENDS = 12;

  private final Parts parts;
  private final Supplier<Behavior<LocalRegion.Message>> regionBehavior;
  private final Set<Runnable> failWhenClosed = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean closed = new AtomicBoolean();
  private @Nullable CompletableFuture<ActorRef<LocalRegion.Message>> region;

  Switchboard(Parts parts, Supplier<Behavior<LocalRegion.Message>> regionBehavior) {
    this.parts = parts;
    this.regionBehavior = regionBehavior;
  }

  static Refusal closed() {
    return new Refusal(Refusal.Reason.UNAVAILABLE, "the engine is closed");
  }

  @Override
  public <T> CompletionStage<T> call(Supplier<T> work) {
    try {
      return untilClosed(CompletableFuture.supplyAsync(work, parts.blocking()));
    } catch (RejectedExecutionException e) {
      return CompletableFuture.failedStage(closed());
    }
  }

  CompletionStage<Void> run(Runnable work) {
    return call(() -> {
          work.run();
          return true;
        })
        .thenAccept(done -> {});
  }

  CompletionStage<Void> warmUp() {
    return region().thenAccept(started -> {});
  }

  @Override
  public CompletionStage<Void> submit(String deploymentId, Supplier<Optional<Request>> prepare) {
    return call(prepare)
        .thenCompose(
            request ->
                request
                    .map(each -> ask(deploymentId, to -> new DeploymentCommand.Decide(each, to)))
                    .orElse(CompletableFuture.completedStage(new Reply.Done())))
        .thenCompose(
            reply -> {
              if (reply instanceof Reply.Refused refused) {
                throw new Refusal(refused.reason(), refused.message());
              }
              return reply instanceof Reply.Stale
                  ? submit(deploymentId, prepare)
                  : CompletableFuture.completedStage(null);
            });
  }

  /** Keeps the execution going, through any failure of the storage, until it has ended. */
  CompletionStage<Reply> drive(String deploymentId, String executionId, String caller) {
    CompletableFuture<Reply> answer = new CompletableFuture<>();
    keepDriving(
        deploymentId,
        (atOnce, to) -> new DeploymentCommand.Drive(executionId, caller, atOnce, to),
        true,
        answer);
    return untilClosed(answer);
  }

  /**
   * It asks often until the deployment has heard, and then seldom, so that a long wait costs
   * nothing.
   */
  private void keepDriving(
      String deploymentId,
      BiFunction<Boolean, ActorRef<Reply>, DeploymentCommand> drive,
      boolean atOnce,
      CompletableFuture<Reply> answer) {
    EngineSettings settings = parts.settings();
    Duration patience = atOnce ? settings.resendInterval() : settings.longestResendInterval();
    Runnable again = () -> keepDriving(deploymentId, drive, true, answer);
    sendOnce(
        deploymentId,
        to -> drive.apply(atOnce, to),
        patience,
        answer,
        again,
        reply -> {
          if (reply instanceof Reply.Driving) {
            keepDriving(deploymentId, drive, false, answer);
          } else if (reply instanceof Reply.Stale) {
            parts.later(settings.resendInterval(), again);
          } else {
            answer.complete(reply);
          }
        });
  }

  private CompletionStage<Reply> ask(
      String deploymentId, Function<ActorRef<Reply>, DeploymentCommand> command) {
    CompletableFuture<Reply> answer = new CompletableFuture<>();
    send(deploymentId, command, MOST_SENDS, answer);
    return untilClosed(answer);
  }

  private void send(
      String deploymentId,
      Function<ActorRef<Reply>, DeploymentCommand> command,
      int sends,
      CompletableFuture<Reply> answer) {
    if (sends == 0) {
      answer.completeExceptionally(
          new Refusal(
              Refusal.Reason.UNAVAILABLE,
              "the journal cannot be written, so the request may or may not have taken effect"));
    } else {
      sendOnce(
          deploymentId,
          command,
          parts.settings().resendInterval(),
          answer,
          () -> send(deploymentId, command, sends - 1, answer),
          answer::complete);
    }
  }

  private void sendOnce(
      String deploymentId,
      Function<ActorRef<Reply>, DeploymentCommand> command,
      Duration patience,
      CompletableFuture<Reply> answer,
      Runnable unanswered,
      Consumer<Reply> answered) {
    region()
        .thenCompose(
            to ->
                AskPattern.<LocalRegion.Message, Reply>ask(
                    to,
                    replyTo -> new LocalRegion.Envelope(deploymentId, command.apply(replyTo)),
                    patience,
                    parts.actors().system().scheduler()))
        .whenComplete(
            (reply, failure) -> {
              if (failure == null) {
                answered.accept(reply);
              } else if (closed.get() || !(failure.getCause() instanceof TimeoutException)) {
                answer.completeExceptionally(closed.get() ? closed() : failure);
              } else {
                unanswered.run();
              }
            });
  }

  private synchronized CompletionStage<ActorRef<LocalRegion.Message>> region() {
    if (region == null || region.isCompletedExceptionally()) {
      region = call(() -> parts.actors().spawn(regionBehavior.get())).toCompletableFuture();
    }
    return region;
  }

  <T> CompletionStage<T> untilClosed(CompletableFuture<T> future) {
    Runnable fail = () -> future.completeExceptionally(closed());
    failWhenClosed.add(fail);
    if (closed.get()) {
      fail.run();
    }
    return future.whenCompleteAsync(
        (result, failure) -> failWhenClosed.remove(fail), parts.callbacks());
  }

  /** Fails all that is still waiting, and says whether this was the first call. */
  boolean close() {
    boolean first = !closed.getAndSet(true);
    failWhenClosed.forEach(Runnable::run);
    return first;
  }
}
