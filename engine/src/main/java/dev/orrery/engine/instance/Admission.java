package dev.orrery.engine.instance;

import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.operation.Slots;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Decides when an attempt may start: it needs its instance's turn, and then one of the engine's
 * slots.
 *
 * <p>An attempt that lost a conflict also borrows the other end's turn, and guards the paths that
 * it lost on, so that it wins next time. Turns are taken in the order of the instances' ids, so
 * nothing waits in a circle. Losing a turn in a restart costs at worst another conflict.
 */
final class Admission {
  /** What one of this instance's attempts has asked for so far. */
  private static final class Hold {
    final AttemptId attempt;
    Optional<String> lenderId = Optional.empty();
    boolean lent;
    Optional<Slots.Ticket> ticket = Optional.empty();

    Hold(AttemptId attempt) {
      this.attempt = attempt;
    }
  }

  private final String instanceId;
  private final Function<SegmentId, Slots.Ticket> slots;
  private final Turn turn = new Turn();
  private final Map<SegmentId, Hold> holds = new TreeMap<>();

  Admission(String instanceId, Function<SegmentId, Slots.Ticket> slots) {
    this.instanceId = instanceId;
    this.slots = slots;
  }

  /** Asks for whatever the attempt still lacks, and says whether it lacks nothing. */
  boolean admit(Move.Begin begin, Optional<String> otherEndId, Decision decision) {
    Hold hold = holdFor(begin.attempt(), decision);
    if (!(begin.progress().status() instanceof Progress.Contended lost)) {
      return ownTurn(hold, List.of(), decision) && slot(hold);
    }
    if (otherEndId.isEmpty()) {
      return ownTurn(hold, lost.own(), decision) && slot(hold);
    }
    String other = otherEndId.get();
    return (other.compareTo(instanceId) > 0 || otherTurn(hold, other, lost.other(), decision))
        && ownTurn(hold, lost.own(), decision)
        && otherTurn(hold, other, lost.other(), decision)
        && slot(hold);
  }

  private Hold holdFor(AttemptId attempt, Decision decision) {
    Hold earlier = holds.get(attempt.segmentId());
    if (earlier != null && !earlier.attempt.equals(attempt)) {
      release(attempt.segmentId(), decision);
    }
    return holds.computeIfAbsent(attempt.segmentId(), segment -> new Hold(attempt));
  }

  private boolean ownTurn(Hold hold, List<ValuePath> guarded, Decision decision) {
    turn.claim(new Turn.Claim(hold.attempt, instanceId, guarded));
    // After a restart, a proposal is still open although its attempt holds no turn.
    return turn.isHeldBy(hold.attempt) && decision.state().proposal().isEmpty();
  }

  private boolean otherTurn(Hold hold, String otherId, List<ValuePath> guarded, Decision decision) {
    if (!hold.lent) {
      hold.lenderId = Optional.of(otherId);
      decision.send(
          otherId, new InstanceCommand.Borrow(new Turn.Claim(hold.attempt, instanceId, guarded)));
    }
    return hold.lent;
  }

  private boolean slot(Hold hold) {
    if (hold.ticket.isEmpty()) {
      hold.ticket = Optional.of(slots.apply(hold.attempt.segmentId()));
    }
    return hold.ticket.get().isGranted();
  }

  /** Gives back all that the segment's attempt holds or waits for. */
  void release(SegmentId segment, Decision decision) {
    Hold hold = holds.remove(segment);
    if (hold != null) {
      turn.release(hold.attempt);
      hold.ticket.ifPresent(Slots.Ticket::release);
      hold.lenderId.ifPresent(id -> decision.send(id, new InstanceCommand.Returned(hold.attempt)));
    }
  }

  /** For an actor that stops. */
  void releaseSlots() {
    holds.values().forEach(hold -> hold.ticket.ifPresent(Slots.Ticket::release));
  }

  /**
   * Takes a lent turn, and says whether an attempt waited for it. One that none wants goes back.
   */
  boolean lent(AttemptId attempt, String lenderId, Decision decision) {
    Hold hold = holds.get(attempt.segmentId());
    if (hold == null || !hold.attempt.equals(attempt) || hold.lenderId.isEmpty()) {
      decision.send(lenderId, new InstanceCommand.Returned(attempt));
      return false;
    }
    boolean waited = !hold.lent;
    hold.lent = true;
    return waited;
  }

  void lend(Turn.Claim claim) {
    if (!turn.claim(claim)) {
      remindHolder();
    }
  }

  void returned(AttemptId attempt) {
    turn.release(attempt);
  }

  /** Someone has waited long enough to ask twice, so the holder may have missed a message. */
  void remindHolder() {
    turn.tellHolderAgain();
  }

  /** Tells each new holder of the turn, until one keeps it. */
  void passTurnOn(Consumer<SegmentId> advance, Decision decision) {
    for (var next = turn.holderToTell(); next.isPresent(); next = turn.holderToTell()) {
      Turn.Claim holder = next.get();
      if (holder.runnerId().equals(instanceId)) {
        advance.accept(holder.attempt().segmentId());
      } else {
        decision.send(holder.runnerId(), new InstanceCommand.Lent(holder.attempt(), instanceId));
      }
    }
  }

  /** The paths that the turn's holder keeps from this attempt. */
  List<ValuePath> guardedFrom(AttemptId attempt) {
    return turn.isHeldBy(attempt)
        ? List.of()
        : turn.holder().map(Turn.Claim::guarded).orElse(List.of());
  }
}
