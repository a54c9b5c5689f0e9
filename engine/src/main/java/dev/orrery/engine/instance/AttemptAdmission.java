package dev.orrery.engine.instance;

import dev.orrery.engine.instance.state.AttemptId;
import dev.orrery.engine.instance.state.SegmentId;
import dev.orrery.engine.operation.ConcurrencyLimiter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Decides when an attempt may start: it needs its instance's one turn, and then one of the engine's
 * slots.
 */
final class AttemptAdmission {
  private final Function<SegmentId, ConcurrencyLimiter.Ticket> slots;

  /** The first has the turn. */
  private final Map<SegmentId, AttemptId> queue = new LinkedHashMap<>();

  private Optional<ConcurrencyLimiter.Ticket> ticket = Optional.empty();
  private Optional<AttemptId> told = Optional.empty();

  AttemptAdmission(Function<SegmentId, ConcurrencyLimiter.Ticket> slots) {
    this.slots = slots;
  }

  /** Asks for whatever the attempt still lacks, and says whether it lacks nothing. */
  boolean admit(AttemptId attempt, InstanceDecision decision) {
    SegmentId segment = attempt.segmentId();
    if (!attempt.equals(queue.getOrDefault(segment, attempt))) {
      release(segment);
    }
    queue.put(segment, attempt);
    // After a restart, a proposal is still open although its attempt holds no turn.
    if (!holder().equals(Optional.of(attempt)) || decision.state().proposal().isPresent()) {
      return false;
    }
    if (ticket.isEmpty()) {
      ticket = Optional.of(slots.apply(segment));
    }
    return ticket.get().isGranted();
  }

  private Optional<AttemptId> holder() {
    return queue.isEmpty() ? Optional.empty() : Optional.of(queue.values().iterator().next());
  }

  /** Gives back all that the segment's attempt holds or waits for. */
  void release(SegmentId segment) {
    if (holder().map(AttemptId::segmentId).equals(Optional.of(segment))) {
      releaseSlot();
    }
    queue.remove(segment);
  }

  void releaseSlot() {
    ticket.ifPresent(ConcurrencyLimiter.Ticket::release);
    ticket = Optional.empty();
  }

  /** What kept the holder from starting may be gone. */
  void remindHolder() {
    told = Optional.empty();
  }

  /** Tells each new holder of the turn, until one keeps it. */
  void passTurnOn(Consumer<SegmentId> advance) {
    while (!told.equals(holder())) {
      told = holder();
      told.map(AttemptId::segmentId).ifPresent(advance);
    }
  }
}
