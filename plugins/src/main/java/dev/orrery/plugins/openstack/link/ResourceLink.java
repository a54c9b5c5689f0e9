package dev.orrery.plugins.openstack.link;

import dev.orrery.plugins.openstack.client.CloudFault;
import dev.orrery.plugins.openstack.resource.NotReady;
import dev.orrery.plugins.openstack.resource.ResourceSpec;

/** Something that joins two resources. Its state is read first, so each step is safe to repeat. */
public interface ResourceLink {
  /** Its ends, for messages. */
  String describe();

  /** Whether it is complete. A missing end is a {@link CloudFault}. */
  boolean holds(ResourceSpec spec) throws InterruptedException;

  /** Called when it does not hold. It returns when it does, or throws {@link NotReady}. */
  void make(ResourceSpec spec) throws InterruptedException;

  /** Removes as much of it as there is, and nobody else's. */
  void undo(ResourceSpec spec) throws InterruptedException;

  /** Called once it holds. */
  default void record(ResourceSpec spec) throws InterruptedException {}
}
