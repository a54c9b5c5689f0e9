package dev.orrery.engine.runtime;

import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;

/** The actor system in which an engine's actors live. */
public interface ActorHost extends AutoCloseable {
  /** May block the first time, while the system starts. */
  ActorSystem<?> system();

  <T> ActorRef<T> spawn(Behavior<T> behavior);

  /** Returns when all that was spawned has stopped. */
  @Override
  void close();
}
