package dev.orrery.engine.deployment;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.DeploymentState;
import dev.orrery.api.DeploymentSummary;
import dev.orrery.api.Digest;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.Refusal;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * All that a deployment's stream says.
 *
 * @param info absent until it is created
 * @param revision absent until it is created, and kept after it is deleted
 * @param counts as of the end of the latest execution
 * @param queue the executions that wait for their turn
 */
public record Deployment(
    Optional<DeploymentInfo> info,
    Optional<Revision> revision,
    RevisionHistory history,
    InstanceSummary counts,
    Optional<Execution> latest,
    List<ExecutionSpec> queue,
    List<Subscription> subscriptions,
    StreamHead head) {

  public static final Deployment NONE =
      new Deployment(
          Optional.empty(),
          Optional.empty(),
          RevisionHistory.NONE,
          InstanceSummary.NONE,
          Optional.empty(),
          List.of(),
          List.of(),
          StreamHead.EMPTY);

  public DeploymentState state() {
    return info.map(DeploymentInfo::state).orElse(DeploymentState.UNINITIALIZED);
  }

  public boolean exists() {
    return state() != DeploymentState.UNINITIALIZED && state() != DeploymentState.DELETED;
  }

  /** This state, or else the refusal that there is no deployment with this id. */
  public Deployment orMissing(String id) {
    if (!exists()) {
      throw missing(id);
    }
    return this;
  }

  /** Of one that has been created. */
  public String id() {
    return info.orElseThrow().id();
  }

  /** Of one that has been created. */
  public Digest topology() {
    return revision.orElseThrow().topology();
  }

  /** How many executions have started. The count goes on if the id is used again. */
  public int executions() {
    return latest.map(Execution::executionsSoFar).orElse(0);
  }

  /** The latest execution, and the one that failed or was cancelled before that housekeeping. */
  public Stream<Execution> remembered() {
    return latest.stream()
        .flatMap(last -> Stream.concat(Stream.of(last), last.setAside().stream()));
  }

  public Optional<Execution> remembered(String executionId) {
    return remembered().filter(each -> each.id().equals(executionId)).findFirst();
  }

  Optional<Execution> numbered(int number) {
    return remembered().filter(each -> each.number() == number).findFirst();
  }

  /** The running execution, and those in the queue. */
  public Stream<ExecutionSpec> open() {
    return Stream.concat(unfinished().map(Execution::spec).stream(), queue.stream());
  }

  /** Whose turn is next. What a schedule has asked for goes after all else. */
  public Optional<ExecutionSpec> nextInQueue() {
    return queue.stream()
        .filter(spec -> !spec.isScheduled())
        .findFirst()
        .or(() -> queue.stream().findFirst());
  }

  /** Whether a person's request would wait for no more than a scheduled check or a refresh. */
  public boolean isFreeButForHousekeeping() {
    return unfinished().stream().allMatch(running -> running.spec().isBackground())
        && queue.stream().allMatch(ExecutionSpec::isScheduled);
  }

  /** Whether nothing runs, and all that waits is what a person's request goes before. */
  public boolean isIdleButForSchedules() {
    return unfinished().isEmpty() && queue.stream().allMatch(ExecutionSpec::isScheduled);
  }

  /** The execution that has not ended. */
  public Optional<Execution> unfinished() {
    return latest.filter(execution -> execution.result().isEmpty());
  }

  Optional<ExecutionSpec> queued(String executionId) {
    return queue.stream().filter(spec -> spec.executionId().equals(executionId)).findFirst();
  }

  /** Whether the execution is running, or waits for its turn. */
  public boolean isOpen(String executionId) {
    return unfinished().filter(open -> open.id().equals(executionId)).isPresent()
        || queued(executionId).isPresent();
  }

  /** Whether the execution is open or remembered. Earlier ones are only in the lists. */
  public boolean knows(String executionId) {
    return isOpen(executionId) || remembered(executionId).isPresent();
  }

  /** The execution that this spec would be if it started now. */
  public Execution wouldBegin(ExecutionSpec spec) {
    return Execution.begun(executions() + 1, spec, topology(), spec.requestedAt(), latest);
  }

  /** The refusal of a request that must wait for the open executions. */
  public Optional<Refusal> busy() {
    String message =
        "the deployment '%s' has an unfinished %s (execution %s), which must end first";
    return unfinished()
        .map(Execution::spec)
        .filter(spec -> !spec.isBackground())
        .or(() -> nextInQueue().filter(spec -> !spec.isScheduled()))
        .or(() -> open().findFirst())
        .map(spec -> message.formatted(id(), spec.workflowId(), spec.executionId()))
        .map(text -> new Refusal(Refusal.Reason.BUSY, text));
  }

  /** Why an execution that has ended cannot be resumed, whatever its workflow says. */
  public Optional<String> obstacleToResuming(ExecutionInfo ended) {
    Optional<Execution> last = remembered(ended.id());
    if (ended.startedAt().isEmpty()) {
      return Optional.of("it never started; start it again");
    }
    if (last.map(Execution::status).orElse(ended.status()) == ExecutionStatus.TERMINATED) {
      return Optional.of("it has succeeded");
    }
    if (last.isEmpty()
        || !queue.stream().allMatch(spec -> spec.isHousekeeping() || spec.isScheduled())) {
      return Optional.of("another execution has followed it; start it again");
    }
    return last.get().topologyBefore(last.get().phases().size()).equals(topology())
        ? Optional.empty()
        : Optional.of("the deployment's instances were replaced since");
  }

  /** Why no mend may start: it would end the chance to resume someone else's execution. */
  public Optional<String> obstacleToMending() {
    return remembered()
        .filter(each -> each.result().isPresent() && each.status() != ExecutionStatus.TERMINATED)
        .filter(each -> each.topologyAtEnd().equals(topology()))
        .map(Execution::spec)
        .filter(spec -> !spec.isHousekeeping() && !spec.isMend())
        .findFirst()
        .map(
            spec ->
                "the %s (execution %s) did not succeed, and could not be resumed after an update"
                    .formatted(spec.workflowId(), spec.executionId()));
  }

  /** A new deployment, before it has labels or a display name. */
  public static DeploymentInfo bare(String id, String blueprintId, String createdBy, Instant at) {
    return new DeploymentInfo(
        id, blueprintId, id, List.of(), DeploymentState.CREATED, createdBy, at, at);
  }

  public static Refusal missing(String id) {
    return Refusal.notFound("there is no deployment '%s'".formatted(id));
  }

  public static Refusal taken(String id) {
    return new Refusal(
        Refusal.Reason.ALREADY_EXISTS, "the deployment '%s' exists already".formatted(id));
  }

  Deployment in(DeploymentState state, Instant at) {
    DeploymentInfo was = info.orElseThrow();
    DeploymentInfo now =
        new DeploymentInfo(
            was.id(),
            revision.orElseThrow().blueprintId(),
            was.displayName(),
            was.labels(),
            state,
            was.createdBy(),
            was.createdAt(),
            at);
    return new Deployment(
        Optional.of(now), revision, history, counts, latest, queue, subscriptions, head);
  }

  Deployment relabelled(LabelChange change) {
    return new Deployment(
        info.map(change::applyTo), revision, history, counts, latest, queue, subscriptions, head);
  }

  Deployment revised(Revision changed) {
    return new Deployment(
        info, Optional.of(changed), history, counts, latest, queue, subscriptions, head);
  }

  Deployment notingRevisionsIn(DeploymentEvent event) {
    return new Deployment(
        info, revision, history.after(event, this), counts, latest, queue, subscriptions, head);
  }

  Deployment counted(InstanceSummary changed) {
    return new Deployment(info, revision, history, changed, latest, queue, subscriptions, head);
  }

  Deployment with(Execution execution) {
    return new Deployment(
        info, revision, history, counts, Optional.of(execution), queue, subscriptions, head);
  }

  Deployment sealed(Digest seal) {
    return new Deployment(
        info,
        revision,
        history,
        counts,
        latest,
        queue,
        subscriptions,
        new StreamHead(head.version(), Optional.of(seal)));
  }

  Deployment nextVersion() {
    return new Deployment(
        info,
        revision,
        history,
        counts,
        latest,
        queue,
        subscriptions,
        new StreamHead(head.version() + 1, head.seal()));
  }

  Deployment subscribed(List<Subscription> all) {
    return new Deployment(info, revision, history, counts, latest, queue, List.copyOf(all), head);
  }

  Deployment queuing(ExecutionSpec spec) {
    return new Deployment(
        info,
        revision,
        history,
        counts,
        latest,
        Stream.concat(queue.stream(), Stream.of(spec)).toList(),
        subscriptions,
        head);
  }

  Deployment unqueuing(ExecutionSpec spec) {
    List<ExecutionSpec> rest =
        queue.stream().filter(each -> !each.executionId().equals(spec.executionId())).toList();
    return new Deployment(info, revision, history, counts, latest, rest, subscriptions, head);
  }

  /** What lists show of the latest execution. */
  public ExecutionInfo latestInfo() {
    Execution execution = latest.orElseThrow();
    return infoOf(
        execution.spec(),
        execution.status(),
        execution.result(),
        Optional.of(execution.startedAt()),
        execution.endedAt());
  }

  ExecutionInfo infoOf(
      ExecutionSpec spec,
      ExecutionStatus status,
      Optional<ExecutionResult> result,
      Optional<Instant> startedAt,
      Optional<Instant> endedAt) {
    return new ExecutionInfo(
        spec.executionId(),
        id(),
        revision.orElseThrow().blueprintId(),
        spec.workflowId(),
        spec.parameters(),
        status,
        result.flatMap(ExecutionResult::error),
        result.map(ExecutionResult::failures).orElse(List.of()),
        spec.requestedBy(),
        spec.causedBy(),
        spec.requestedAt(),
        startedAt,
        endedAt);
  }

  /** What lists show of it. An earlier deployment of this id may have left its last execution. */
  public DeploymentSummary summary() {
    DeploymentInfo now = info.orElseThrow();
    return new DeploymentSummary(
        now,
        topology(),
        latest.filter(last -> !last.startedAt().isBefore(now.createdAt())).map(Execution::status));
  }
}
