package dev.orrery.engine.runtime;

import dev.orrery.api.Cluster;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.engine.deployment.DeploymentActor;
import dev.orrery.engine.deployment.DeploymentCommand;
import dev.orrery.engine.deployment.LocalRegion;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import org.apache.pekko.actor.typed.ActorRef;

/**
 * Where deployments' actors live, and how the engines that share them hear of each other's work.
 */
public interface Placement extends Cluster {
  /** What an engine does when its place in the cluster changes. */
  interface Listener {
    /** Begins or ends what only one engine may do: recovery, clean-up and the schedules. */
    void lead(boolean leading);

    /** A node has gone, and its deployments with it. */
    void nodeLost();

    void receive(ClusterNotification notification);

    /** Stops the running operations, and returns when what they wrote is stored. */
    void stopOperations();

    /** Ends all work at once. */
    void halt();
  }

  /** Called once, when the engine is whole. */
  void begin(Listener listener);

  /** Whether other engines use the storage too. */
  boolean isShared();

  /** Starts what hosts deployments, and gives the way to them. It may block. */
  BiConsumer<String, DeploymentCommand> host(DeploymentActor.Factory deployments);

  /** Tells the other engines, unless it is lost on the way. */
  void publish(ClusterNotification notification);

  /** Returns when it is as sure as it can be that this node has not been replaced. */
  void awaitMembershipCheck() throws InterruptedException;

  /** Lets running operations end, and hands the deployments on. */
  void leave();

  /** All deployments in this JVM. */
  record SingleNode(ActorHost actors, boolean autonomous) implements Placement {
    @Override
    public void begin(Listener listener) {
      if (autonomous) {
        listener.lead(true);
      }
    }

    @Override
    public boolean isShared() {
      return false;
    }

    @Override
    public BiConsumer<String, DeploymentCommand> host(DeploymentActor.Factory deployments) {
      ActorRef<LocalRegion.Message> region = actors.spawn(LocalRegion.create(deployments));
      return (id, command) -> region.tell(new LocalRegion.Envelope(id, command));
    }

    @Override
    public void publish(ClusterNotification notification) {}

    @Override
    public void awaitMembershipCheck() {}

    @Override
    public void leave() {}

    @Override
    public CompletionStage<List<Node>> nodes() {
      return CompletableFuture.completedStage(List.of());
    }

    @Override
    public CompletionStage<Void> whenDowned() {
      return new CompletableFuture<>();
    }
  }
}
