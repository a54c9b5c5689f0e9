package dev.orrery.engine.instance;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.instance.state.AttemptId;
import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.instance.state.InstanceEvent;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The outcomes whose write may have failed, as on a full disk. They outlive their instances'
 * actors, so that an operation which has ended does not run again. A proposal is not kept: its turn
 * at the other end goes with the actor. Safe to call from any thread.
 */
public final class UnstoredOutcomes {
  /** An outcome's events, with the runtime properties that its changes were found to fit. */
  private record Kept(AttemptId attempt, List<InstanceEvent> events, Value.Dict properties) {}

  private final Map<String, Kept> byInstance = new ConcurrentHashMap<>();

  /** Before a write. An outcome that comes of an open proposal can be worked out again. */
  void keep(String instanceId, Instance before, List<InstanceEvent> events) {
    int last = placeOfOutcome(events);
    if (before.proposal().isEmpty()
        && last < events.size()
        && events.get(last) instanceof InstanceEvent.Ending ending) {
      List<InstanceEvent> own = List.copyOf(events.subList(0, last + 1));
      byInstance.put(instanceId, new Kept(ending.attempt(), own, before.properties()));
    }
  }

  /** Only the record of the attempt's inputs may come before its outcome. */
  private static int placeOfOutcome(List<InstanceEvent> events) {
    return !events.isEmpty() && events.get(0) instanceof InstanceEvent.InputsRecorded ? 1 : 0;
  }

  void stored(String instanceId, List<InstanceEvent> events) {
    if (events.get(placeOfOutcome(events)) instanceof InstanceEvent.Ending) {
      byInstance.remove(instanceId);
    }
  }

  /** The attempt's outcome, unless someone has written to the instance since. */
  Optional<List<InstanceEvent>> of(String instanceId, AttemptId attempt, Instance now) {
    return Optional.ofNullable(byInstance.get(instanceId))
        .filter(
            kept -> kept.attempt().equals(attempt) && kept.properties().equals(now.properties()))
        .map(Kept::events);
  }
}
