package dev.orrery.engine.instance;

import dev.orrery.api.OperationRef;
import dev.orrery.engine.instance.state.AttemptId;
import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.property.PropertyWrites;
import java.util.List;
import java.util.Optional;

/**
 * How an attempt changes both ends of a relationship, or neither. Each instance stays the only
 * writer of its own stream, and always answers at once, so nothing here can wait in a circle.
 */
final class ProposalDecider {
  private ProposalDecider() {}

  /** Sends the attempt's open proposal to the other end, and says whether it has one. */
  static boolean send(AttemptId attempt, InstanceDecision decision) {
    Optional<InstanceEvent.OperationProposed> proposal = openProposal(attempt, decision);
    proposal.ifPresent(
        open -> {
          OperationRef operation =
              decision.state().progressIn(attempt.segmentId()).operation().orElseThrow();
          decision.send(
              open.otherId(),
              new InstanceCommand.Apply(attempt, open.checkpoint(), operation, open.other()));
        });
    return proposal.isPresent();
  }

  /** At the other end: applies or refuses the changes, once, however often they arrive. */
  static void answer(InstanceCommand.Apply apply, InstanceDecision decision) {
    AttemptId attempt = apply.attempt();
    Instance instance = decision.state();
    Instance.Answer answer = instance.answers().get(attempt.segmentId());
    if (answer == null || answer.precedes(attempt, apply.checkpoint())) {
      PropertyWrites writes = apply.writes();
      boolean fits = writes.fit(instance.properties()) && !writes.touchAny(instance.reserved());
      decision.journal(
          fits
              ? new InstanceEvent.ChangesApplied(
                  attempt, apply.checkpoint(), apply.operation(), writes.changes(), decision.now())
              : new InstanceEvent.ChangesRefused(
                  attempt, apply.checkpoint(), apply.operation(), decision.now()));
      answer = new Instance.Answer(attempt, apply.checkpoint(), fits);
    }
    decision.send(apply.operation().runnerId(), new InstanceCommand.Answered(answer));
  }

  /** Journals what follows from the answer, and says whether a proposal was waiting for it. */
  static boolean settle(Instance.Answer answer, SegmentJob job, InstanceDecision decision) {
    Optional<InstanceEvent.OperationProposed> proposal =
        decision.state().proposal().filter(answer::isTo);
    if (proposal.isEmpty()) {
      return false;
    }
    InstanceEvent.OperationProposed open = proposal.get();
    if (answer.applied() || open.checkpoint().isPresent()) {
      decision.journal(
          open.verdict()
              .on(open.attempt(), answer.applied() ? open.own() : List.of(), decision.now()));
    } else {
      PropertyWrites own = new PropertyWrites(open.own(), List.of());
      new WriteConflict(open.attempt(), open.verdict(), own, open.other().paths())
          .settle(job, decision);
    }
    return true;
  }

  private static Optional<InstanceEvent.OperationProposed> openProposal(
      AttemptId attempt, InstanceDecision decision) {
    return decision.state().proposal().filter(open -> open.attempt().equals(attempt));
  }
}
