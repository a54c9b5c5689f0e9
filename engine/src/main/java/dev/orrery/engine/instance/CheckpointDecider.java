package dev.orrery.engine.instance;

import dev.orrery.engine.instance.state.AttemptResult;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.operation.OperationInvocation;
import dev.orrery.engine.property.PropertyWrites;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Stores what a running attempt has written so far: to both ends, or to neither. */
final class CheckpointDecider {
  private record Proposed(
      InstanceCommand.Checkpoint request, PropertyWrites own, PropertyWrites other) {}

  private final List<InstanceCommand> postponed = new ArrayList<>();
  private Optional<Proposed> proposed = Optional.empty();
  private int count;

  /** Keeps the command for later if the other end has yet to answer, and says whether it did. */
  boolean postpone(InstanceCommand command) {
    return proposed.isPresent() && postponed.add(command);
  }

  void store(InstanceCommand.Checkpoint request, InstanceDecision decision) {
    OperationInvocation call = request.call();
    // In this order, no write to its own instance is stored ahead of one to the other end.
    PropertyWrites own = call.ownWrites();
    PropertyWrites other = call.otherWrites();
    Proposed writes = new Proposed(request, own, other);
    if (!own.fit(decision.state().properties())) {
      answer(writes, false, decision);
    } else if (other.isEmpty()) {
      if (!own.isEmpty()) {
        decision.journal(
            new InstanceEvent.OperationCheckpointed(
                request.attempt(), own.changes(), decision.now()));
      }
      answer(writes, true, decision);
    } else {
      proposed = Optional.of(writes);
      decision.journal(
          new InstanceEvent.OperationProposed(
              request.attempt(),
              new AttemptResult.Continuing(++count),
              own.changes(),
              call.resolved().ref().otherEndId().orElseThrow(),
              other,
              decision.now()));
    }
  }

  /** Gives the commands that had to wait for the other end's answer. */
  List<InstanceCommand> settled(boolean applied, InstanceDecision decision) {
    proposed.ifPresent(writes -> answer(writes, applied, decision));
    proposed = Optional.empty();
    List<InstanceCommand> due = List.copyOf(postponed);
    postponed.clear();
    return due;
  }

  private static void answer(Proposed writes, boolean stored, InstanceDecision decision) {
    if (stored) {
      writes.request().call().stored(writes.own(), writes.other());
    }
    decision.then(effects -> writes.request().stored().accept(stored));
  }
}
