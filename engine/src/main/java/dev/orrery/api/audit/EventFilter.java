package dev.orrery.api.audit;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Picks the events that meet every condition given.
 *
 * @param instance an instance's id or a node's name. It picks their own events, and those of the
 *     relationship operations that they are an end of
 * @param types stored type names, such as {@code operation-failed}; none stands for all
 * @param since the first millisecond to include
 * @param until the last millisecond to include
 */
public record EventFilter(
    Optional<String> executionId,
    Optional<String> instance,
    List<String> types,
    Optional<Instant> since,
    Optional<Instant> until) {
  /** Picks every event. */
  public static final EventFilter ALL =
      new EventFilter(
          Optional.empty(), Optional.empty(), List.of(), Optional.empty(), Optional.empty());

  public EventFilter {
    types = List.copyOf(types);
  }

  public EventFilter withExecution(String id) {
    return new EventFilter(Optional.of(id), instance, types, since, until);
  }

  public EventFilter withInstance(String idOrNode) {
    return new EventFilter(executionId, Optional.of(idOrNode), types, since, until);
  }

  public EventFilter withTypes(String... names) {
    return new EventFilter(executionId, instance, List.of(names), since, until);
  }

  public EventFilter withSince(Instant time) {
    return new EventFilter(executionId, instance, types, Optional.of(time), until);
  }

  public EventFilter withUntil(Instant time) {
    return new EventFilter(executionId, instance, types, since, Optional.of(time));
  }
}
