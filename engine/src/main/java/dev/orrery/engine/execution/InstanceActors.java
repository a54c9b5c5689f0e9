package dev.orrery.engine.execution;

import dev.orrery.engine.deployment.DriverCommand;
import dev.orrery.engine.instance.InstanceActorFactory;
import dev.orrery.engine.instance.InstanceCommand;
import dev.orrery.engine.instance.InstanceParent;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.javadsl.ActorContext;

/** The instance actors of one execution. Each starts when a message comes for it. */
final class InstanceActors {
  private final ActorContext<DriverCommand> context;
  private final InstanceParent parent;
  private final InstanceActorFactory factory;
  private final Map<String, ActorRef<InstanceCommand>> running = new HashMap<>();
  private final Set<String> suspended = new HashSet<>();

  /** An instance's actor has stopped, which it does when a write or its recovery fails. */
  record Stopped(String instanceId) implements DriverCommand {}

  InstanceActors(
      ActorContext<DriverCommand> context, InstanceParent parent, InstanceActorFactory factory) {
    this.context = context;
    this.parent = parent;
    this.factory = factory;
  }

  /** Drops the command if the instance is suspended: it will be sent again. */
  void send(String instanceId, InstanceCommand command) {
    if (!suspended.contains(instanceId)) {
      running.computeIfAbsent(instanceId, this::start).tell(command);
    }
  }

  private ActorRef<InstanceCommand> start(String instanceId) {
    ActorRef<InstanceCommand> actor = context.spawnAnonymous(factory.create(instanceId, parent));
    context.watchWith(actor, new Stopped(instanceId));
    return actor;
  }

  /** Keeps a stopped instance down for now, so that a broken store is not hammered. */
  void suspend(String instanceId) {
    running.remove(instanceId);
    suspended.add(instanceId);
  }

  void resumeAll() {
    suspended.clear();
  }
}
