package dev.orrery.engine.deployment;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.AbstractBehavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.Receive;

/** The parent of all deployments in one JVM. It starts each when a message comes for it. */
public final class LocalRegion extends AbstractBehavior<LocalRegion.Message> {
  /** What the region hears. */
  public sealed interface Message {}

  /** A command for a deployment. */
  public record Envelope(String deploymentId, DeploymentCommand command) implements Message {}

  private record Passivate(String deploymentId) implements Message {}

  private record Stopped(String deploymentId) implements Message {}

  private record AsParentOf(String id, ActorRef<Message> region) implements DeploymentActor.Region {
    @Override
    public void passivate(ActorRef<DeploymentCommand> self) {
      region.tell(new Passivate(id));
    }

    @Override
    public void deliver(DeploymentCommand command) {
      region.tell(new Envelope(id, command));
    }
  }

  private final DeploymentActor.Factory deployments;
  private final Map<String, ActorRef<DeploymentCommand>> running = new HashMap<>();
  private final Map<String, List<Envelope>> heldBack = new HashMap<>();

  public static Behavior<Message> create(DeploymentActor.Factory deployments) {
    return Behaviors.setup(context -> new LocalRegion(context, deployments));
  }

  private LocalRegion(ActorContext<Message> context, DeploymentActor.Factory deployments) {
    super(context);
    this.deployments = deployments;
  }

  @Override
  public Receive<Message> createReceive() {
    return newReceiveBuilder()
        .onMessage(Envelope.class, this::deliver)
        .onMessage(Passivate.class, passivate -> passivate(passivate.deploymentId()))
        .onMessage(Stopped.class, stopped -> stopped(stopped.deploymentId()))
        .build();
  }

  private Behavior<Message> deliver(Envelope envelope) {
    List<Envelope> held = heldBack.get(envelope.deploymentId());
    if (held == null) {
      running.computeIfAbsent(envelope.deploymentId(), this::start).tell(envelope.command());
    } else {
      held.add(envelope);
    }
    return this;
  }

  private ActorRef<DeploymentCommand> start(String id) {
    DeploymentActor.Region parent = new AsParentOf(id, getContext().getSelf());
    ActorRef<DeploymentCommand> child = getContext().spawnAnonymous(deployments.create(id, parent));
    getContext().watchWith(child, new Stopped(id));
    return child;
  }

  private Behavior<Message> passivate(String id) {
    ActorRef<DeploymentCommand> child = running.get(id);
    if (child != null && heldBack.putIfAbsent(id, new ArrayList<>()) == null) {
      child.tell(new DeploymentCommand.Stop(Duration.ZERO));
    }
    return this;
  }

  private Behavior<Message> stopped(String id) {
    running.remove(id);
    Optional.ofNullable(heldBack.remove(id)).ifPresent(held -> held.forEach(this::deliver));
    return this;
  }
}
