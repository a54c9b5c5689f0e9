package dev.orrery.engine.instance;

import dev.orrery.api.OperationRef;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.property.Writes;
import java.util.List;
import java.util.Optional;

/**
 * How an attempt changes both ends of a relationship, or neither. Each instance stays the only
 * writer of its own stream, and always answers at once, so nothing here can wait in a circle.
 */
final class Proposals {
  private Proposals() {}

  /** Sends the attempt's open proposal to the other end, and says whether it has one. */
  static boolean send(AttemptId attempt, Decision decision) {
    Optional<InstanceEvent.OperationProposed> proposal = openProposal(attempt, decision);
    proposal.ifPresent(
        open -> {
          OperationRef operation =
              decision.state().progressIn(attempt.segmentId()).operation().orElseThrow();
          decision.send(
              open.otherId(), new InstanceCommand.Apply(attempt, operation, open.other()));
        });
    return proposal.isPresent();
  }

  /** At the other end: applies or refuses the changes, once, however often they arrive. */
  static void answer(InstanceCommand.Apply apply, List<ValuePath> guarded, Decision decision) {
    AttemptId attempt = apply.attempt();
    Instance instance = decision.state();
    Instance.Answer answer = instance.answers().get(attempt.segmentId());
    if (answer == null || attempt.isAfter(answer.attempt())) {
      Writes writes = apply.writes();
      boolean fits =
          writes.fit(instance.properties())
              && !writes.touchAny(instance.reserved())
              && !writes.touchAny(guarded);
      decision.journal(
          fits
              ? new InstanceEvent.ChangesApplied(
                  attempt, apply.operation(), writes.changes(), decision.now())
              : new InstanceEvent.ChangesRefused(attempt, apply.operation(), decision.now()));
      answer = new Instance.Answer(attempt, fits);
    }
    decision.send(apply.operation().runnerId(), new InstanceCommand.Answered(answer));
  }

  /** Gives the attempt its outcome, and says whether it was still waiting for this answer. */
  static boolean settle(Instance.Answer answer, Decision decision) {
    Optional<InstanceEvent.OperationProposed> proposal = openProposal(answer.attempt(), decision);
    proposal.ifPresent(
        open ->
            decision.journal(
                answer.applied()
                    ? open.verdict().on(open.attempt(), open.own(), decision.now())
                    : new InstanceEvent.OperationDiscarded(
                        open.attempt(),
                        decision.state().reserved(),
                        open.other().paths(),
                        decision.now())));
    return proposal.isPresent();
  }

  private static Optional<InstanceEvent.OperationProposed> openProposal(
      AttemptId attempt, Decision decision) {
    return decision.state().proposal().filter(open -> open.attempt().equals(attempt));
  }
}
