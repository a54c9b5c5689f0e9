package dev.orrery.spi.plugin;

import dev.orrery.dsl.api.value.Value;
import java.util.List;

/** A relationship to one target instance, as an attempt sees it. */
public interface RelationshipHandle {
  String type();

  /** The relationship's type and all that it derives from, root first. */
  List<String> typeHierarchy();

  /** The relationship's properties, with every function evaluated. */
  Value.Dict properties();

  InstanceHandle target();
}
