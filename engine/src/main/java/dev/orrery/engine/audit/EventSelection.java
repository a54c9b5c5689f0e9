package dev.orrery.engine.audit;

import dev.orrery.api.Activity;
import dev.orrery.api.OperationRef;
import dev.orrery.api.Refusal;
import dev.orrery.api.audit.AuditEvent;
import dev.orrery.api.audit.EventFilter;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.instance.state.InstanceEvent;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** An {@link EventFilter}, checked, with its instance looked up. */
record EventSelection(EventFilter filter, Optional<Set<String>> instanceIds) {
  EventSelection {
    Set<String> known = new TreeSet<>(DeploymentEvent.CODEC.names());
    known.addAll(InstanceEvent.CODEC.names());
    for (String type : filter.types()) {
      if (!known.contains(type)) {
        throw Refusal.invalid(
            "there is no event type '%s'; there are %s".formatted(type, String.join(", ", known)));
      }
    }
  }

  boolean picks(AuditEvent event) {
    Activity activity = event.activity();
    Instant time = activity.time().truncatedTo(ChronoUnit.MILLIS);
    return (filter.types().isEmpty() || filter.types().contains(activity.type()))
        && (filter.executionId().isEmpty() || filter.executionId().equals(activity.executionId()))
        && filter.since().filter(since -> activity.time().isBefore(since)).isEmpty()
        && filter.until().filter(time::isAfter).isEmpty()
        && instanceIds.map(ids -> involved(activity).anyMatch(ids::contains)).orElse(true);
  }

  private static Stream<String> involved(Activity activity) {
    return Stream.of(
            activity.instanceId(),
            activity.operation().map(OperationRef::runnerId),
            activity.operation().flatMap(OperationRef::otherEndId))
        .flatMap(Optional::stream);
  }
}
