package dev.orrery.engine.deployment;

import dev.orrery.api.Cancellation;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.DeploymentState;
import dev.orrery.api.Digest;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.audit.Archive;
import dev.orrery.engine.instance.state.EventMessage;
import dev.orrery.engine.store.journal.EventCodec;
import dev.orrery.engine.store.journal.StoredAs;
import dev.orrery.engine.store.seal.TextHash;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.Listing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What a deployment journals. What every reader must know of an event is an abstract method here,
 * so that a new event does not compile until it has answered each.
 */
public sealed interface DeploymentEvent {
  EventCodec<DeploymentEvent> CODEC = new EventCodec<>(DeploymentEvent.class);

  Instant at();

  /** What this event changes, beside the count of events. */
  Deployment change(Deployment before);

  /** Its text in lists of events, given the workflow of the execution that it is about. */
  EventMessage describe(String workflow);

  /** Gives the audit what must hold of the state before it. */
  void check(Deployment before, Rules rules);

  /** What an export must carry with it, and the audit verifies. */
  ReferencedContent references();

  default Deployment evolve(Deployment before) {
    return change(before).notingRevisionsIn(this).nextVersion();
  }

  /** The execution that runs from this event on, if the event names one. */
  default Optional<ExecutionSpec> begins() {
    return Optional.empty();
  }

  /** How lists change with this event, given the state after it. */
  default List<Listing> listings(Deployment after) {
    return List.of(new Listing.PutDeployment(after.summary()));
  }

  /** Takes each rule, with the fault to report if it does not hold. */
  interface Rules {
    void require(boolean rule, String otherwise);
  }

  /** An event that names no stored content. */
  sealed interface SelfContained extends DeploymentEvent {
    @Override
    default ReferencedContent references() {
      return ReferencedContent.of(List.of());
    }
  }

  /** An event that names who asked for it. */
  sealed interface Requested extends DeploymentEvent {
    String requestedBy();

    /** Why, if they said. */
    Optional<String> reason();

    /** Who and why, in words. */
    default String author() {
      return requestedBy() + reason().map(" (%s)"::formatted).orElse("");
    }
  }

  /** The deployment came to exist, or came to exist again after it was deleted. */
  @StoredAs("deployment-created")
  record DeploymentCreated(
      String deploymentId,
      Revision revision,
      LabelChange labels,
      String requestedBy,
      Optional<String> reason,
      Instant at)
      implements Requested {
    @Override
    public Deployment change(Deployment before) {
      DeploymentInfo info =
          labels.applyTo(Deployment.bare(deploymentId, revision.blueprintId(), requestedBy, at));
      return new Deployment(
          Optional.of(info),
          Optional.of(revision),
          RevisionHistory.NONE,
          InstanceSummary.NONE,
          before.latest(),
          List.of(),
          List.of(),
          before.head());
    }

    @Override
    public EventMessage describe(String workflow) {
      return EventMessage.info(
          "created from the blueprint '%s' by %s".formatted(revision.blueprintId(), author()));
    }

    @Override
    public void check(Deployment before, Rules rules) {
      rules.require(!before.exists(), "creates a deployment that exists");
    }

    @Override
    public ReferencedContent references() {
      return ReferencedContent.of(revision);
    }
  }

  /** It adopted new files; or, with nothing live, a new topology whose instances are all new. */
  @StoredAs("deployment-revised")
  record DeploymentRevised(
      Revision revision,
      LabelChange labels,
      String requestedBy,
      Optional<String> reason,
      Instant at)
      implements Requested {
    @Override
    public Deployment change(Deployment before) {
      Deployment after = before.revised(revision).relabelled(labels);
      return revision.topology().equals(before.topology())
          ? after.in(before.state(), at)
          : after.counted(InstanceSummary.NONE).in(DeploymentState.CREATED, at);
    }

    @Override
    public EventMessage describe(String workflow) {
      return EventMessage.info("given changed files or inputs by " + author());
    }

    @Override
    public void check(Deployment before, Rules rules) {
      rules.require(
          before.unfinished().isEmpty() || revision.topology().equals(before.topology()),
          "replaces the instances during an execution");
    }

    @Override
    public ReferencedContent references() {
      return ReferencedContent.of(revision);
    }
  }

  /** Someone changed its labels or its display name. */
  @StoredAs("deployment-labelled")
  record DeploymentLabelled(
      LabelChange labels, String requestedBy, Optional<String> reason, Instant at)
      implements Requested, SelfContained {
    @Override
    public Deployment change(Deployment before) {
      return before.relabelled(labels).in(before.state(), at);
    }

    @Override
    public EventMessage describe(String workflow) {
      return EventMessage.info(labels.describe() + " by " + author());
    }

    @Override
    public void check(Deployment before, Rules rules) {}
  }

  /** Only its history is left. */
  @StoredAs("deployment-deleted")
  record DeploymentDeleted(String requestedBy, Optional<String> reason, Instant at)
      implements Requested, SelfContained {
    @Override
    public Deployment change(Deployment before) {
      return before.in(DeploymentState.DELETED, at);
    }

    @Override
    public List<Listing> listings(Deployment after) {
      String id = after.id();
      return List.of(new Listing.RemoveDeployment(id), new Listing.RemoveDependencies(id));
    }

    @Override
    public EventMessage describe(String workflow) {
      return EventMessage.info("deleted by " + author());
    }

    @Override
    public void check(Deployment before, Rules rules) {
      rules.require(before.busy().isEmpty(), "comes during an execution");
    }
  }

  /**
   * The one event that is never read: its own transaction removes it, with all before it. As an
   * event, it cannot cross another of the deployment's.
   */
  @StoredAs("deployment-purged")
  record DeploymentPurged(
      String deploymentId, String requestedBy, Optional<String> reason, Instant at)
      implements Requested, SelfContained {
    @Override
    public Deployment change(Deployment before) {
      return before;
    }

    @Override
    public List<Listing> listings(Deployment after) {
      return List.of();
    }

    @Override
    public EventMessage describe(String workflow) {
      return EventMessage.info("purged");
    }

    @Override
    public void check(Deployment before, Rules rules) {}
  }

  /** An export has taken over the history up to a seal, whose rows may then be freed. */
  @StoredAs("history-archived")
  record HistoryArchived(
      String deploymentId, Archive archive, String requestedBy, Optional<String> reason, Instant at)
      implements Requested {
    @Override
    public Deployment change(Deployment before) {
      return before;
    }

    @Override
    public List<Listing> listings(Deployment after) {
      return List.of();
    }

    @Override
    public EventMessage describe(String workflow) {
      return EventMessage.info("archived by %s: %s".formatted(author(), archive.describe()));
    }

    @Override
    public void check(Deployment before, Rules rules) {
      rules.require(before.unfinished().isEmpty(), "comes during an execution");
      rules.require(
          archive.sequence() <= before.head().version(), "archives what has not happened");
    }

    @Override
    public ReferencedContent references() {
      return ReferencedContent.of(List.of(archive.baseline()));
    }
  }

  /**
   * Vouches for all that was journaled before it. It is written together with each event that
   * leaves no execution unfinished.
   *
   * @param previous the digest of the seal before it
   * @param tally names the rows between that seal and that event, if there are any
   * @param event the hash of that event's row
   * @param digest the hash of the other fields
   */
  @StoredAs("sealed")
  record Sealed(
      Optional<Digest> previous, Optional<Digest> tally, Digest event, Instant at, Digest digest)
      implements DeploymentEvent {
    /** The seal that follows this row. */
    public static Sealed of(
        Optional<Digest> previous, Optional<Digest> tally, JournalRow row, Instant at) {
      Digest event = new TextHash().add(row).finish();
      return new Sealed(previous, tally, event, at, digestOf(previous, tally, event, at));
    }

    private static Digest digestOf(
        Optional<Digest> previous, Optional<Digest> tally, Digest event, Instant at) {
      return new TextHash()
          .add(previous.map(Digest::hex).orElse(""))
          .add(tally.map(Digest::hex).orElse(""))
          .add(event.hex())
          .add(at.toString())
          .finish();
    }

    public boolean fitsItsDigest() {
      return digest.equals(digestOf(previous, tally, event, at));
    }

    @Override
    public Deployment change(Deployment before) {
      return before.sealed(digest);
    }

    @Override
    public List<Listing> listings(Deployment after) {
      return List.of(new Listing.Notify(after.id()));
    }

    @Override
    public EventMessage describe(String workflow) {
      return EventMessage.debug("sealed as " + digest);
    }

    @Override
    public void check(Deployment before, Rules rules) {}

    @Override
    public ReferencedContent references() {
      return ReferencedContent.of(tally.stream().toList());
    }
  }

  /** One of its instances began to use another deployment, or was given that one's new values. */
  @StoredAs("subscribed")
  record Subscribed(Subscription subscription, Instant at) implements SelfContained {
    @Override
    public Deployment change(Deployment before) {
      List<Subscription> all = new ArrayList<>(before.subscriptions());
      all.removeIf(subscription::replaces);
      all.add(subscription);
      return before.subscribed(all);
    }

    @Override
    public List<Listing> listings(Deployment after) {
      return List.of(new Listing.AddDependency(subscription.dependencyOf(after.id())));
    }

    @Override
    public EventMessage describe(String workflow) {
      return EventMessage.debug(
          "%s uses the deployment '%s'"
              .formatted(subscription.holders().get(0), subscription.producerId()));
    }

    @Override
    public void check(Deployment before, Rules rules) {
      rules.require(before.unfinished().isPresent(), "comes outside any execution");
    }
  }

  /** An event about an execution that has not started. */
  sealed interface OfQueue extends Requested, SelfContained {
    ExecutionSpec order();

    /** What lists show of that execution after this event. */
    ExecutionInfo info(Deployment after);

    @Override
    default List<Listing> listings(Deployment after) {
      return List.of(new Listing.PutExecution(info(after)));
    }
  }

  /** Someone asked for a workflow to run after those before it. */
  @StoredAs("execution-queued")
  record ExecutionQueued(ExecutionSpec order, Instant at) implements OfQueue {
    @Override
    public String requestedBy() {
      return order.requestedBy();
    }

    @Override
    public Optional<String> reason() {
      return order.reason();
    }

    @Override
    public Deployment change(Deployment before) {
      return before.queuing(order);
    }

    @Override
    public ExecutionInfo info(Deployment after) {
      return after.infoOf(
          order, ExecutionStatus.QUEUED, Optional.empty(), Optional.empty(), Optional.empty());
    }

    @Override
    public EventMessage describe(String workflow) {
      return EventMessage.info(workflow + " queued by " + author());
    }

    @Override
    public void check(Deployment before, Rules rules) {
      rules.require(before.busy().isPresent(), "waits for nothing");
    }
  }

  /** Someone cancelled an execution before its turn came. */
  @StoredAs("execution-withdrawn")
  record ExecutionWithdrawn(
      ExecutionSpec order, String requestedBy, Optional<String> reason, Instant at)
      implements OfQueue {
    @Override
    public Deployment change(Deployment before) {
      return before.unqueuing(order);
    }

    @Override
    public ExecutionInfo info(Deployment after) {
      return after.infoOf(
          order, ExecutionStatus.CANCELLED, Optional.empty(), Optional.empty(), Optional.of(at));
    }

    @Override
    public EventMessage describe(String workflow) {
      return EventMessage.warning(workflow + " taken out of the queue by " + author());
    }

    @Override
    public void check(Deployment before, Rules rules) {
      rules.require(before.queue().contains(order), "is about no queued execution");
    }
  }

  /** An event about the latest execution. */
  sealed interface OfExecution extends DeploymentEvent {
    /** The execution's number. */
    int execution();

    /** Requires that the execution has not ended, and returns it. */
    default Execution requireRunning(Deployment before, Rules rules) {
      rules.require(
          before.unfinished().filter(running -> running.number() == execution()).isPresent(),
          "is about no running execution");
      return before.unfinished().orElseThrow();
    }

    @Override
    default List<Listing> listings(Deployment after) {
      return List.of(
          new Listing.PutDeployment(after.summary()), new Listing.PutExecution(after.latestInfo()));
    }
  }

  /** Someone started a workflow, or its turn in the queue came. */
  @StoredAs("execution-started")
  record ExecutionStarted(int execution, ExecutionSpec order, Instant at)
      implements OfExecution, Requested, SelfContained {
    @Override
    public String requestedBy() {
      return order.requestedBy();
    }

    @Override
    public Optional<String> reason() {
      return order.reason();
    }

    @Override
    public Deployment change(Deployment before) {
      return before
          .unqueuing(order)
          .with(Execution.begun(execution, order, before.topology(), at, before.latest()));
    }

    @Override
    public Optional<ExecutionSpec> begins() {
      return Optional.of(order);
    }

    @Override
    public EventMessage describe(String workflow) {
      return EventMessage.info(workflow + " started by " + author());
    }

    @Override
    public void check(Deployment before, Rules rules) {
      rules.require(before.unfinished().isEmpty(), "comes during another execution");
      rules.require(execution == before.executions() + 1, "is not the next execution");
      // In format 1 a schedule's request kept its place.
      rules.require(
          before.nextInQueue().stream().allMatch(order::equals)
              || before.queue().indexOf(order) == 0,
          "jumps the queue");
    }
  }

  /** Durable before any of the phase's steps runs. */
  @StoredAs("phase-started")
  record PhaseStarted(int execution, int index, PlannedPhase phase, Instant at)
      implements OfExecution {
    @Override
    public Deployment change(Deployment before) {
      Deployment after =
          before
              .with(before.latest().orElseThrow().with(phase))
              .revised(phase.change(before.revision().orElseThrow()));
      return phase.blueprint().isPresent()
          ? after.relabelled(phase.labels().orElse(LabelChange.NONE)).in(after.state(), at)
          : after;
    }

    @Override
    public List<Listing> listings(Deployment after) {
      return phase.blueprint().isPresent() || phase.topology().isPresent()
          ? OfExecution.super.listings(after)
          : List.of();
    }

    @Override
    public EventMessage describe(String workflow) {
      return EventMessage.debug("phase '" + phase.name() + "' started");
    }

    @Override
    public void check(Deployment before, Rules rules) {
      Execution running = requireRunning(before, rules);
      rules.require(index == running.phases().size(), "is not the next phase");
      rules.require(running.cancellation().isEmpty(), "begins a phase after a cancel");
    }

    @Override
    public ReferencedContent references() {
      return ReferencedContent.of(phase);
    }
  }

  /** Someone asked for the execution to stop. */
  @StoredAs("cancel-requested")
  record CancelRequested(
      int execution, Cancellation how, String requestedBy, Optional<String> reason, Instant at)
      implements OfExecution, Requested, SelfContained {
    @Override
    public Deployment change(Deployment before) {
      return before.with(before.latest().orElseThrow().cancelled(how));
    }

    @Override
    public EventMessage describe(String workflow) {
      String what = how == Cancellation.FORCE ? "forced cancel" : how.label();
      return EventMessage.warning(what + " of " + workflow + " asked for by " + author());
    }

    @Override
    public void check(Deployment before, Rules rules) {
      requireRunning(before, rules);
    }
  }

  /** The execution has run for as long as it may. It is killed, and ends as failed. */
  @StoredAs("time-limit-reached")
  record TimeLimitReached(int execution, Instant at) implements OfExecution, SelfContained {
    @Override
    public Deployment change(Deployment before) {
      return before.with(before.latest().orElseThrow().timedOut(at));
    }

    @Override
    public EventMessage describe(String workflow) {
      return EventMessage.warning(workflow + " has reached its time limit, and is being stopped");
    }

    @Override
    public void check(Deployment before, Rules rules) {
      rules.require(requireRunning(before, rules).isOverdue(at), "comes when no time limit is due");
    }
  }

  /**
   * Someone took up an execution that had failed or was cancelled, and that only housekeeping has
   * followed.
   *
   * @param order absent in format 1, where it is always the latest execution
   */
  @StoredAs("execution-resumed")
  record ExecutionResumed(
      int execution,
      Optional<ExecutionSpec> order,
      String requestedBy,
      Optional<String> reason,
      Instant at)
      implements OfExecution, Requested, SelfContained {
    @Override
    public Deployment change(Deployment before) {
      var resumption = new Execution.Resumption(at, before.executions());
      return before.with(before.numbered(execution).orElseThrow().resumed(resumption));
    }

    @Override
    public Optional<ExecutionSpec> begins() {
      return order;
    }

    @Override
    public EventMessage describe(String workflow) {
      return EventMessage.info(workflow + " resumed by " + author());
    }

    @Override
    public void check(Deployment before, Rules rules) {
      Optional<Execution> ended =
          before.numbered(execution).filter(any -> before.isIdleButForSchedules());
      rules.require(
          ended.isPresent() && ended.get().status() != ExecutionStatus.TERMINATED,
          "resumes what cannot be resumed");
      rules.require(
          order.or(() -> before.latest().map(Execution::spec)).equals(ended.map(Execution::spec)),
          "names another execution than it resumes");
    }
  }

  /**
   * The instances with some verdict are others than before. Its execution ends in the same write.
   */
  sealed interface VerdictsChanged extends OfExecution, SelfContained {
    /** How many had the verdict. */
    int before();

    /** How many have it now. */
    int after();

    /** The first of those that have it now. */
    List<String> instances();

    /** Of the ids of all that have it now. */
    Digest digest();

    default InstanceSet set() {
      return new InstanceSet(after(), digest());
    }

    /** The end that follows brings the lists up to date. */
    @Override
    default List<Listing> listings(Deployment after) {
      return List.of();
    }

    @Override
    default void check(Deployment before, Rules rules) {
      requireRunning(before, rules);
      rules.require(!change(before).equals(before), "changes nothing");
    }
  }

  /** Other instances are unavailable than before the execution. */
  @StoredAs("health-changed")
  record HealthChanged(
      int execution, int before, int after, List<String> instances, Digest digest, Instant at)
      implements VerdictsChanged {
    @Override
    public Deployment change(Deployment state) {
      return state.counted(state.counts().withUnavailable(set()));
    }

    @Override
    public EventMessage describe(String workflow) {
      return VerdictChanges.describe(this, "unavailable");
    }
  }

  /** Other instances have drifted than before the execution. */
  @StoredAs("drift-changed")
  record DriftChanged(
      int execution, int before, int after, List<String> instances, Digest digest, Instant at)
      implements VerdictsChanged {
    @Override
    public Deployment change(Deployment state) {
      return state.counted(state.counts().withDrifted(set()));
    }

    @Override
    public EventMessage describe(String workflow) {
      return VerdictChanges.describe(this, "drifted");
    }
  }

  /** Every attempt of the execution has its outcome, and no other will start. */
  @StoredAs("execution-ended")
  record ExecutionEnded(int execution, ExecutionResult conclusion, Instant at)
      implements OfExecution, SelfContained {
    @Override
    public Deployment change(Deployment before) {
      InstanceSummary counts = before.counts().after(conclusion.census());
      DeploymentState otherwise =
          before.state() == DeploymentState.STARTED ? DeploymentState.STOPPED : before.state();
      return before
          .with(before.latest().orElseThrow().ended(conclusion, at))
          .counted(counts)
          .subscribed(conclusion.subscriptions().orElse(before.subscriptions()))
          .in(counts.started() == counts.instances() ? DeploymentState.STARTED : otherwise, at);
    }

    @Override
    public List<Listing> listings(Deployment after) {
      List<Listing> listings = new ArrayList<>(OfExecution.super.listings(after));
      if (conclusion.subscriptions().isPresent()) {
        String id = after.id();
        listings.add(new Listing.RemoveDependencies(id));
        after
            .subscriptions()
            .forEach(each -> listings.add(new Listing.AddDependency(each.dependencyOf(id))));
      }
      return listings;
    }

    @Override
    public EventMessage describe(String workflow) {
      return switch (conclusion.status()) {
        case FAILED -> EventMessage.failure(workflow + " failed", conclusion.error().orElse(""));
        case CANCELLED -> EventMessage.warning(workflow + " was cancelled");
        default -> EventMessage.info(workflow + " succeeded");
      };
    }

    @Override
    public void check(Deployment before, Rules rules) {
      boolean cancelled = requireRunning(before, rules).cancellation().isPresent();
      rules.require(conclusion.status().hasEnded(), "has a status that is no end");
      rules.require(
          cancelled || conclusion.status() != ExecutionStatus.CANCELLED, "follows no cancel");
    }
  }
}
