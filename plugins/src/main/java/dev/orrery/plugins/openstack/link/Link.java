package dev.orrery.plugins.openstack.link;

import dev.orrery.plugins.openstack.resource.Order;

/** Something that joins two resources. Its state is read first, so each step is safe to repeat. */
public interface Link {
  /** Its ends, for messages. */
  String describe();

  /** Whether it is complete. A missing end is a {@link Fault}. */
  boolean holds(Order order) throws InterruptedException;

  /** Called when it does not hold. It returns when it does, or throws {@link NotYet}. */
  void make(Order order) throws InterruptedException;

  /** Removes as much of it as there is, and nobody else's. */
  void undo(Order order) throws InterruptedException;

  /** Called once it holds. */
  default void record(Order order) throws InterruptedException {}
}
