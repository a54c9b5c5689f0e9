package dev.orrery.engine.execution;

import dev.orrery.engine.deployment.DriverCommand;
import dev.orrery.engine.instance.InstanceActor;
import dev.orrery.engine.instance.InstanceCommand;
import dev.orrery.engine.instance.Parent;
import dev.orrery.engine.instance.Workshop;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.javadsl.ActorContext;

/** The instance actors of one execution. Each starts when a message comes for it. */
final class Crew {
  private final ActorContext<DriverCommand> context;
  private final Parent parent;
  private final Workshop workshop;
  private final Map<String, ActorRef<InstanceCommand>> running = new HashMap<>();
  private final Set<String> resting = new HashSet<>();

  /** An instance's actor has stopped, which it does when a write or its recovery fails. */
  record Stopped(String instanceId) implements DriverCommand {}

  Crew(ActorContext<DriverCommand> context, Parent parent, Workshop workshop) {
    this.context = context;
    this.parent = parent;
    this.workshop = workshop;
  }

  /** Drops the command if the instance is resting: it will be sent again. */
  void send(String instanceId, InstanceCommand command) {
    if (!resting.contains(instanceId)) {
      running.computeIfAbsent(instanceId, this::start).tell(command);
    }
  }

  private ActorRef<InstanceCommand> start(String instanceId) {
    ActorRef<InstanceCommand> actor =
        context.spawnAnonymous(InstanceActor.create(instanceId, parent, workshop));
    context.watchWith(actor, new Stopped(instanceId));
    return actor;
  }

  /** Keeps a stopped instance down for now, so that a broken store is not hammered. */
  void rest(String instanceId) {
    running.remove(instanceId);
    resting.add(instanceId);
  }

  void wakeAll() {
    resting.clear();
  }
}
