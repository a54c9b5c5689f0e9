package dev.orrery.spi.plugin;

import dev.orrery.api.Side;

/** What an operation is about: one instance, or a relationship between two. */
public sealed interface Subject {
  /** The instance that runs the operation. */
  InstanceHandle runner();

  /** An operation of a node. */
  record OfNode(InstanceHandle instance) implements Subject {
    @Override
    public InstanceHandle runner() {
      return instance;
    }
  }

  /** An operation of a relationship. Both ends are writable, whichever side runs it. */
  record OfRelationship(InstanceHandle source, RelationshipHandle relationship, Side side)
      implements Subject {
    public InstanceHandle target() {
      return relationship.target();
    }

    @Override
    public InstanceHandle runner() {
      return side == Side.SOURCE ? source : target();
    }
  }
}
