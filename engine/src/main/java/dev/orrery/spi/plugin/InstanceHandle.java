package dev.orrery.spi.plugin;

import dev.orrery.dsl.api.value.Value;
import java.util.List;
import java.util.Optional;

/** A node instance, as an attempt sees it. */
public interface InstanceHandle {
  String id();

  /** Counts from 1 among the instances of one node. */
  int index();

  String nodeId();

  String nodeType();

  /** The node's type and all that it derives from, root first. */
  List<String> typeHierarchy();

  /** The node's properties, with every function evaluated. */
  Value.Dict properties();

  RuntimeProperties runtimeProperties();

  /** The host that contains this instance. A host is its own. */
  Optional<InstanceHandle> host();

  /** One for each target instance, in declared order. */
  List<RelationshipHandle> relationships();

  Keepsakes keepsakes();
}
