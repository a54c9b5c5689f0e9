package dev.orrery.engine.deployment;

import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** Holds a deployment's commands back until there is a state for its recovery to begin at. */
final class StashUntilLoaded {
  private StashUntilLoaded() {}

  /** If the state cannot be had, recovery begins at the first event, and names what is wrong. */
  static Behavior<DeploymentCommand> then(
      CompletionStage<Deployment> state, Function<Deployment, Behavior<DeploymentCommand>> awake) {
    return Behaviors.setup(
        context -> {
          context.pipeToSelf(
              state,
              (known, failure) ->
                  new DeploymentCommand.Loaded(failure == null ? known : Deployment.NONE));
          return Behaviors.withStash(
              Integer.MAX_VALUE,
              held ->
                  Behaviors.receiveMessage(
                      command -> {
                        if (command instanceof DeploymentCommand.Loaded known) {
                          return held.unstashAll(awake.apply(known.state()));
                        }
                        held.stash(command);
                        return Behaviors.same();
                      }));
        });
  }
}
