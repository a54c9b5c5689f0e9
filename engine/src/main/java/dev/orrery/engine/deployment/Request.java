package dev.orrery.engine.deployment;

import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.engine.instance.Pace;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;

/** A change that someone wants of a deployment. Each is safe to repeat. */
public sealed interface Request {
  Ruling decide(String id, Deployment state, Instant now);

  /** Brings the deployment into being. */
  record Create(Revision revision, String requestedBy) implements Request {
    public Create {
      Objects.requireNonNull(requestedBy, "requestedBy");
    }

    @Override
    public Ruling decide(String id, Deployment state, Instant now) {
      if (!state.exists()) {
        return Ruling.sealed(
            id, state, new DeploymentEvent.DeploymentCreated(id, revision, requestedBy, now));
      }
      // A topology holds new instance ids, so an equal revision comes from this very request.
      return state.revision().equals(Optional.of(revision))
          ? Ruling.done()
          : Ruling.refuse(Deployment.taken(id));
    }
  }

  /** Replaces the revision {@code from}. */
  record Revise(Revision from, Revision to, String requestedBy) implements Request {
    public Revise {
      Objects.requireNonNull(requestedBy, "requestedBy");
    }

    @Override
    public Ruling decide(String id, Deployment state, Instant now) {
      if (state.exists() && state.revision().equals(Optional.of(to))) {
        return Ruling.done();
      }
      if (!state.exists() || !state.revision().equals(Optional.of(from))) {
        return Ruling.stale();
      }
      Optional<Refusal> refusal =
          to.topology().equals(from.topology()) ? Optional.empty() : obstacleToReplacing(id, state);
      return refusal
          .map(Ruling::refuse)
          .orElseGet(
              () ->
                  Ruling.sealed(
                      id, state, new DeploymentEvent.DeploymentRevised(to, requestedBy, now)));
    }

    /** Why the deployment cannot have its instances replaced by new ones now. */
    public static Optional<Refusal> obstacleToReplacing(String id, Deployment state) {
      return state
          .busy()
          .or(
              () ->
                  live(
                      id,
                      state,
                      "and its plan or inputs differ from these. Uninstall it first, or give the"
                          + " earlier ones: changing it in place ('deployments update') is not"
                          + " supported"));
    }
  }

  /** Ends the life that began at {@code createdAt}, and not that of a successor with its id. */
  record Delete(Instant createdAt, boolean force, String requestedBy) implements Request {
    public Delete {
      Objects.requireNonNull(requestedBy, "requestedBy");
    }

    @Override
    public Ruling decide(String id, Deployment state, Instant now) {
      if (!state.exists() || !state.info().orElseThrow().createdAt().equals(createdAt)) {
        return Ruling.done();
      }
      return state
          .busy()
          .or(() -> force ? Optional.empty() : live(id, state, "so uninstall it first, or force"))
          .map(Ruling::refuse)
          .orElseGet(
              () ->
                  Ruling.sealed(
                      id, state, new DeploymentEvent.DeploymentDeleted(requestedBy, now)));
    }
  }

  /** Starts an execution whose first phase was planned on that revision and those executions. */
  record Start(Order order, Optional<PlannedPhase> first, Revision revision, int executions)
      implements Request {
    @Override
    public Ruling decide(String id, Deployment state, Instant now) {
      if (state.latest().filter(latest -> latest.id().equals(order.executionId())).isPresent()) {
        return Ruling.done();
      }
      if (!state.exists()
          || state.unfinished().isPresent()
          || state.executions() != executions
          || !state.revision().equals(Optional.of(revision))) {
        return Ruling.stale();
      }
      int number = executions + 1;
      DeploymentEvent started = new DeploymentEvent.ExecutionStarted(number, order, now);
      return first
          .map(
              phase ->
                  Ruling.done(started, new DeploymentEvent.PhaseStarted(number, 0, phase, now)))
          .orElseGet(() -> Ruling.done(started));
    }
  }

  /** Slows an execution to a halt. A kill may follow a cancel, and never the other way round. */
  record Cancel(String executionId, boolean kill, String requestedBy) implements Request {
    public Cancel {
      Objects.requireNonNull(requestedBy, "requestedBy");
    }

    @Override
    public Ruling decide(String id, Deployment state, Instant now) {
      return state
          .unfinished()
          .filter(execution -> execution.id().equals(executionId))
          .filter(
              execution -> execution.pace() == Pace.GO || (kill && execution.pace() != Pace.KILL))
          .map(
              execution ->
                  Ruling.done(
                      new DeploymentEvent.CancelRequested(
                          execution.number(), kill, requestedBy, now)))
          .orElseGet(Ruling::done);
    }
  }

  /** From the execution's driver: the workflow has given its next phase. */
  record BeginPhase(int execution, int index, PlannedPhase phase) implements Request {
    @Override
    public Ruling decide(String id, Deployment state, Instant now) {
      return state
          .unfinished()
          .filter(open -> open.number() == execution && open.phases().size() == index)
          .map(open -> Ruling.done(new DeploymentEvent.PhaseStarted(execution, index, phase, now)))
          .orElseGet(Ruling::done);
    }
  }

  /**
   * From the execution's driver: it is over.
   *
   * @param tally of all that was journaled since the last seal
   * @param version of the deployment's stream, before the tally was made
   */
  record End(int execution, Conclusion conclusion, Digest tally, long version) implements Request {
    @Override
    public Ruling decide(String id, Deployment state, Instant now) {
      if (state.unfinished().filter(open -> open.number() == execution).isEmpty()) {
        return Ruling.done();
      }
      if (state.chain().version() != version) {
        return Ruling.stale();
      }
      DeploymentEvent ended = new DeploymentEvent.ExecutionEnded(execution, conclusion, now);
      return Ruling.done(ended, state.chain().sealOf(id, ended, Optional.of(tally)));
    }
  }

  private static Optional<Refusal> live(String id, Deployment state, String advice) {
    int live = state.census().live();
    String instances = live == 1 ? "1 live instance" : live + " live instances";
    return live == 0
        ? Optional.empty()
        : Optional.of(
            new Refusal(
                Refusal.Reason.CONFLICT,
                "the deployment '%s' has %s, %s".formatted(id, instances, advice)));
  }
}
