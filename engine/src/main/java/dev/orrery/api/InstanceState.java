package dev.orrery.api;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Where a node instance is in its life. One that fails keeps the last state that it reached. */
public enum InstanceState {
  UNINITIALIZED,
  INITIALIZING,
  CREATING,
  CREATED,
  CONFIGURING,
  CONFIGURED,
  STARTING,
  STARTED,
  STOPPING,
  STOPPED,
  DELETING,
  DELETED;

  /** Whether something may exist in the world for an instance in this state. */
  public boolean isLive() {
    return this != UNINITIALIZED && this != DELETED;
  }

  /** Whether this state says that an operation is under way, not that one is done. */
  public boolean isPassing() {
    return switch (this) {
      case INITIALIZING, CREATING, CONFIGURING, STARTING, STOPPING, DELETING -> true;
      case UNINITIALIZED, CREATED, CONFIGURED, STARTED, STOPPED, DELETED -> false;
    };
  }

  /** The name in output and in the journal. */
  @JsonValue
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /**
   * The state with this label.
   *
   * @throws Refusal if there is none
   */
  public static InstanceState labelled(String label) {
    List<String> all = Stream.of(values()).map(InstanceState::label).toList();
    if (!all.contains(label)) {
      throw Refusal.invalid(
          "'%s' is no state (there are: %s)".formatted(label, String.join(", ", all)));
    }
    return values()[all.indexOf(label)];
  }
}
