package dev.orrery.engine.deployment;

import dev.orrery.api.Cancellation;
import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.api.Requester;
import dev.orrery.api.audit.Archive;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.storage.Documents;
import dev.orrery.spi.storage.Listing;
import dev.orrery.spi.storage.Receipt;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** A change that someone wants of a deployment. Each is safe to repeat. */
public sealed interface DeploymentChange {
  DeploymentDecision decide(String id, Deployment state, Instant now);

  /**
   * A change whose request had an idempotency key, which is stored in the same write.
   *
   * @param version of the stream, at which there was no such receipt
   */
  record WithReceipt(DeploymentChange change, Documents.Document receipt, long version)
      implements DeploymentChange {
    /** Prepares the change, unless the request is a repeat. It may block. */
    public static Optional<DeploymentChange> once(
        Receipt receipt, Supplier<Deployment> state, Supplier<Optional<DeploymentChange>> prepare) {
      if (receipt.document().isEmpty()) {
        return prepare.get();
      }
      long version = state.get().head().version();
      if (receipt.isRepeat()) {
        return Optional.empty();
      }
      Optional<DeploymentChange> change = prepare.get();
      if (change.isEmpty()) {
        receipt.store();
      }
      return change.map(bare -> new WithReceipt(bare, receipt.document().get(), version));
    }

    @Override
    public DeploymentDecision decide(String id, Deployment state, Instant now) {
      if (state.head().version() != version) {
        return DeploymentDecision.stale();
      }
      DeploymentDecision decision = change.decide(id, state, now);
      List<Listing> listings = new ArrayList<>(decision.alongside());
      listings.add(new Listing.AddDocument(receipt));
      return decision.with(listings);
    }
  }

  /** Brings the deployment into being, at that version of its stream. */
  record Create(
      Revision revision,
      LabelChange labels,
      List<Documents.Document> schedules,
      long version,
      Requester by)
      implements DeploymentChange {
    @Override
    public DeploymentDecision decide(String id, Deployment state, Instant now) {
      if (!state.exists()) {
        // A purge in between would have taken the key that its inputs are encrypted with.
        return state.head().version() != version
            ? DeploymentDecision.stale()
            : DeploymentDecision.sealed(
                    id,
                    state,
                    new DeploymentEvent.DeploymentCreated(
                        id, revision, labels, by.name(), by.reason(), now))
                .with(schedules.stream().<Listing>map(Listing.AddDocument::new).toList());
      }
      // A topology holds new instance ids, so an equal revision comes from this very request.
      return state.revision().equals(Optional.of(revision))
          ? DeploymentDecision.done()
          : DeploymentDecision.refuse(Deployment.taken(id));
    }
  }

  /** Replaces the revision {@code from}. */
  record Revise(Revision from, Revision to, LabelChange labels, Requester by)
      implements DeploymentChange {
    @Override
    public DeploymentDecision decide(String id, Deployment state, Instant now) {
      if (state.exists() && state.revision().equals(Optional.of(to))) {
        return DeploymentDecision.done();
      }
      if (!state.exists() || !state.revision().equals(Optional.of(from))) {
        return DeploymentDecision.stale();
      }
      Optional<Refusal> refusal =
          to.topology().equals(from.topology()) ? Optional.empty() : obstacleToReplacing(id, state);
      var revised = new DeploymentEvent.DeploymentRevised(to, labels, by.name(), by.reason(), now);
      return refusal.isPresent()
          ? DeploymentDecision.refuse(refusal.get())
          : DeploymentDecision.sealed(id, state, revised);
    }

    /** Why the deployment cannot have its instances replaced by new ones now. */
    public static Optional<Refusal> obstacleToReplacing(String id, Deployment state) {
      String advice =
          "and its plan or inputs differ from these. Change it in place with 'deployments"
              + " update', or uninstall it first";
      return state.busy().or(() -> live(id, state, advice));
    }
  }

  /** Changes labels or the display name, whatever is running. */
  record Relabel(LabelChange labels, Requester by) implements DeploymentChange {
    @Override
    public DeploymentDecision decide(String id, Deployment state, Instant now) {
      if (!state.exists()) {
        return DeploymentDecision.refuse(Deployment.missing(id));
      }
      return state.relabelled(labels).equals(state)
          ? DeploymentDecision.done()
          : DeploymentDecision.sealed(
              id,
              state,
              new DeploymentEvent.DeploymentLabelled(labels, by.name(), by.reason(), now));
    }
  }

  /** Ends the life that began at {@code createdAt}, and not that of a successor with its id. */
  record Delete(Instant createdAt, boolean force, Requester by) implements DeploymentChange {
    @Override
    public DeploymentDecision decide(String id, Deployment state, Instant now) {
      if (!state.exists() || !state.info().orElseThrow().createdAt().equals(createdAt)) {
        return DeploymentDecision.done();
      }
      return state
          .busy()
          .or(() -> force ? Optional.empty() : live(id, state, "so uninstall it first, or force"))
          .map(DeploymentDecision::refuse)
          .orElseGet(
              () ->
                  DeploymentDecision.sealed(
                      id,
                      state,
                      new DeploymentEvent.DeploymentDeleted(by.name(), by.reason(), now)));
    }
  }

  /** Removes all that a deleted deployment had left at that version of its stream. */
  record Purge(long version, List<String> executionIds, List<Digest> content, Requester by)
      implements DeploymentChange {
    @Override
    public DeploymentDecision decide(String id, Deployment state, Instant now) {
      if (state.exists()) {
        return DeploymentDecision.refuse(
            Refusal.conflict("the deployment '%s' must be deleted first".formatted(id)));
      }
      if (state.head().version() == 0) {
        return DeploymentDecision.done();
      }
      return state.head().version() != version
          ? DeploymentDecision.stale()
          : DeploymentDecision.done(
                  new DeploymentEvent.DeploymentPurged(id, by.name(), by.reason(), now))
              .with(
                  List.of(new Listing.Purge(StreamNames.ofDeployment(id), executionIds, content)));
    }
  }

  /** Records an archive that was checked at that version of the stream, with nothing running. */
  record RecordArchive(Archive archive, long version, Requester by) implements DeploymentChange {
    @Override
    public DeploymentDecision decide(String id, Deployment state, Instant now) {
      return state.head().version() != version
          ? DeploymentDecision.stale()
          : DeploymentDecision.sealed(
              id,
              state,
              new DeploymentEvent.HistoryArchived(id, archive, by.name(), by.reason(), now));
    }
  }

  /** Starts an execution whose first phase was planned at that version of the stream. */
  record Start(ExecutionSpec spec, Optional<PlannedPhase> first, long version)
      implements DeploymentChange {
    @Override
    public DeploymentDecision decide(String id, Deployment state, Instant now) {
      if (state.knows(spec.executionId())) {
        return DeploymentDecision.done();
      }
      if (state.head().version() != version) {
        return DeploymentDecision.stale();
      }
      int number = state.executions() + 1;
      return DeploymentDecision.doneWith(
          new DeploymentEvent.ExecutionStarted(number, spec, now),
          first.map(phase -> new DeploymentEvent.PhaseStarted(number, 0, phase, now)));
    }
  }

  /** From a running attempt: its instance uses another deployment. */
  record Subscribe(Subscription subscription) implements DeploymentChange {
    @Override
    public DeploymentDecision decide(String id, Deployment state, Instant now) {
      return state.unfinished().isEmpty() || state.subscriptions().contains(subscription)
          ? DeploymentDecision.done()
          : DeploymentDecision.done(new DeploymentEvent.Subscribed(subscription, now));
    }
  }

  /**
   * Starts the execution that stores a producer's new values, and queues those that follow from
   * them. It is one write, so that a crash loses none of them.
   */
  record Refresh(List<Subscription> renewed, Start start, List<ExecutionSpec> followers)
      implements DeploymentChange {
    public ExecutionSpec last() {
      return followers.isEmpty() ? start.spec() : followers.get(followers.size() - 1);
    }

    @Override
    public DeploymentDecision decide(String id, Deployment state, Instant now) {
      DeploymentDecision started = start.decide(id, state, now);
      if (started.events().isEmpty()) {
        return started;
      }
      List<DeploymentEvent> events = new ArrayList<>(started.events());
      renewed.forEach(each -> events.add(new DeploymentEvent.Subscribed(each, now)));
      followers.forEach(each -> events.add(new DeploymentEvent.ExecutionQueued(each, now)));
      return new DeploymentDecision(events, started.reply());
    }
  }

  /** Has an execution wait its turn, in a deployment that had started that many. */
  record Enqueue(ExecutionSpec spec, int executions) implements DeploymentChange {
    @Override
    public DeploymentDecision decide(String id, Deployment state, Instant now) {
      if (state.knows(spec.executionId())) {
        return DeploymentDecision.done();
      }
      return state.executions() == executions && state.busy().isPresent()
          ? DeploymentDecision.sealed(id, state, new DeploymentEvent.ExecutionQueued(spec, now))
          : DeploymentDecision.stale();
    }
  }

  /** Starts the execution whose turn in the queue has come, if any. */
  record StartNext() implements DeploymentChange {
    @Override
    public DeploymentDecision decide(String id, Deployment state, Instant now) {
      if (state.unfinished().isPresent() || state.queue().isEmpty()) {
        return DeploymentDecision.done();
      }
      ExecutionSpec next = state.nextInQueue().orElseThrow();
      Optional<String> obstacle = next.isMend() ? state.obstacleToMending() : Optional.empty();
      if (obstacle.isEmpty()) {
        return DeploymentDecision.done(
            new DeploymentEvent.ExecutionStarted(state.executions() + 1, next, now));
      }
      // A seal ends its write, so they go one by one: first the check that was to follow the mend.
      ExecutionSpec last =
          state.queue().stream()
              .filter(each -> each.causedBy().equals(next.causedBy()))
              .reduce(next, (earlier, later) -> later);
      return DeploymentDecision.sealed(
          id,
          state,
          new DeploymentEvent.ExecutionWithdrawn(last, last.requestedBy(), obstacle, now));
    }
  }

  /** Has the running execution killed, if its time is up. */
  record EnforceTimeLimit() implements DeploymentChange {
    @Override
    public DeploymentDecision decide(String id, Deployment state, Instant now) {
      return state
          .unfinished()
          .filter(open -> open.isOverdue(now))
          .map(
              open ->
                  DeploymentDecision.done(new DeploymentEvent.TimeLimitReached(open.number(), now)))
          .orElseGet(DeploymentDecision::done);
    }
  }

  /** Resumes an execution, with what was left of it at that version. */
  record Resume(String executionId, Optional<PlannedPhase> rest, long version, Requester by)
      implements DeploymentChange {
    @Override
    public DeploymentDecision decide(String id, Deployment state, Instant now) {
      if (state.head().version() != version) {
        return state.isOpen(executionId) ? DeploymentDecision.done() : DeploymentDecision.stale();
      }
      Execution ended = state.remembered(executionId).orElseThrow();
      int index = ended.phases().size();
      return DeploymentDecision.doneWith(
          new DeploymentEvent.ExecutionResumed(
              ended.number(), Optional.of(ended.spec()), by.name(), by.reason(), now),
          rest.map(phase -> new DeploymentEvent.PhaseStarted(ended.number(), index, phase, now)));
    }
  }

  /**
   * Slows an execution to a halt, or takes it out of the queue. Only a stronger cancel may follow.
   */
  record Cancel(String executionId, Cancellation how, Requester by) implements DeploymentChange {
    public Cancel {
      Objects.requireNonNull(how, "how");
    }

    @Override
    public DeploymentDecision decide(String id, Deployment state, Instant now) {
      Optional<ExecutionSpec> queued = state.queued(executionId);
      if (queued.isPresent()) {
        return DeploymentDecision.sealed(
            id,
            state,
            new DeploymentEvent.ExecutionWithdrawn(queued.get(), by.name(), by.reason(), now));
      }
      return state
          .unfinished()
          .filter(open -> open.id().equals(executionId))
          .filter(open -> open.cancellation().map(was -> how.compareTo(was) > 0).orElse(true))
          .map(
              open ->
                  DeploymentDecision.done(
                      new DeploymentEvent.CancelRequested(
                          open.number(), how, by.name(), by.reason(), now)))
          .orElseGet(DeploymentDecision::done);
    }
  }

  /** From the execution's driver: the workflow has given its next phase. */
  record BeginPhase(int execution, int index, PlannedPhase phase) implements DeploymentChange {
    @Override
    public DeploymentDecision decide(String id, Deployment state, Instant now) {
      Execution open = state.unfinished().orElse(null);
      if (open == null || open.number() != execution || open.phases().size() != index) {
        return DeploymentDecision.done();
      }
      return open.cancellation().isPresent()
          ? DeploymentDecision.stale()
          : DeploymentDecision.done(new DeploymentEvent.PhaseStarted(execution, index, phase, now));
    }
  }

  /**
   * From the execution's driver: it is over.
   *
   * @param leading what is written before the end, together with it
   * @param digest of all that was journaled since the last seal, and of the leading events
   * @param version of the deployment's stream, before the digest was made
   */
  record End(
      int execution,
      List<DeploymentEvent> leading,
      ExecutionResult result,
      Digest digest,
      long version)
      implements DeploymentChange {
    @Override
    public DeploymentDecision decide(String id, Deployment state, Instant now) {
      if (state.unfinished().filter(open -> open.number() == execution).isEmpty()) {
        return DeploymentDecision.done();
      }
      if (state.head().version() != version) {
        return DeploymentDecision.stale();
      }
      DeploymentEvent ended = new DeploymentEvent.ExecutionEnded(execution, result, now);
      List<DeploymentEvent> events = new ArrayList<>(leading);
      events.add(ended);
      events.add(state.head().after(leading.size()).sealOf(id, ended, Optional.of(digest)));
      return new DeploymentDecision(events, new DeploymentReply.Done());
    }
  }

  private static Optional<Refusal> live(String id, Deployment state, String advice) {
    int live = state.counts().live();
    String instances = live == 1 ? "1 live instance" : live + " live instances";
    return live == 0
        ? Optional.empty()
        : Optional.of(
            Refusal.conflict("the deployment '%s' has %s, %s".formatted(id, instances, advice)));
  }
}
