package dev.orrery.engine.execution;

import dev.orrery.engine.deployment.DriverCommand;
import dev.orrery.engine.instance.InstanceActor;
import dev.orrery.engine.instance.InstanceCommand;
import dev.orrery.engine.instance.InstanceDependencies;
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
  private final InstanceDependencies dependencies;
  private final Map<String, ActorRef<InstanceCommand>> running = new HashMap<>();
  private final Set<String> resting = new HashSet<>();

  /** An instance's actor has stopped, which it does when a write or its recovery fails. */
  record Stopped(String instanceId) implements DriverCommand {}

  InstanceActors(
      ActorContext<DriverCommand> context,
      InstanceParent parent,
      InstanceDependencies dependencies) {
    this.context = context;
    this.parent = parent;
    this.dependencies = dependencies;
  }

  /** Drops the command if the instance is resting: it will be sent again. */
  void send(String instanceId, InstanceCommand command) {
    if (!resting.contains(instanceId)) {
      running.computeIfAbsent(instanceId, this::start).tell(command);
    }
  }

  private ActorRef<InstanceCommand> start(String instanceId) {
    ActorRef<InstanceCommand> actor =
        context.spawnAnonymous(InstanceActor.create(instanceId, parent, dependencies));
    context.watchWith(actor, new Stopped(instanceId));
    return actor;
  }

  /** Keeps a stopped instance down for now, so that a broken store is not hammered. */
  void stopIdle(String instanceId) {
    running.remove(instanceId);
    resting.add(instanceId);
  }

  void wakeAll() {
    resting.clear();
  }
}
