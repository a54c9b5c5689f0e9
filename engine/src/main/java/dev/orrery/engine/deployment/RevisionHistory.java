package dev.orrery.engine.deployment;

import dev.orrery.api.Refusal;
import dev.orrery.api.update.RevisionInfo.Result;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.store.content.PlanRevision;
import dev.orrery.engine.workflow.UpdateTerms;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * The revisions that a deployment has had, oldest first. No event holds their numbers, so a journal
 * of any release has them.
 */
public record RevisionHistory(List<NumberedRevision> all) {

  static final RevisionHistory NONE = new RevisionHistory(List.of());

  /** Of a deployment that has been created. */
  public NumberedRevision current() {
    return all.get(all.size() - 1);
  }

  /** The revision with this number, or else a refusal. */
  public NumberedRevision require(long number) {
    if (number < 1 || number > all.size()) {
      throw Refusal.invalid(
          "there is no revision %d: the deployment has %s"
              .formatted(number, all.size() == 1 ? "only revision 1" : "1 to " + all.size()));
    }
    return all.get((int) number - 1);
  }

  /** The latest one with this plan, these inputs and these files. */
  public Optional<NumberedRevision> find(PlanRevision wanted) {
    // The deployment may have been scaled since that topology.
    return latest(each -> each.ofPlan().equals(wanted))
        .or(() -> latest(each -> each.blueprint().equals(wanted.blueprint())));
  }

  private Optional<NumberedRevision> latest(Predicate<Revision> test) {
    return IntStream.range(0, all.size())
        .mapToObj(back -> all.get(all.size() - 1 - back))
        .filter(each -> test.test(each.content()))
        .findFirst();
  }

  /** The history after an event, given all else that the event has changed. */
  RevisionHistory after(DeploymentEvent event, Deployment state) {
    if (event instanceof DeploymentEvent.DeploymentCreated created) {
      return NONE.adding(
          created.revision(),
          Optional.empty(),
          created.requestedBy(),
          created.reason(),
          created.at());
    }
    if (event instanceof DeploymentEvent.DeploymentRevised revised) {
      return adding(
          revised.revision(),
          Optional.empty(),
          revised.requestedBy(),
          revised.reason(),
          revised.at());
    }
    if (!(event instanceof DeploymentEvent.OfExecution)) {
      return this;
    }
    Execution execution = state.latest().orElseThrow();
    if (event instanceof DeploymentEvent.PhaseStarted started) {
      return afterPhase(started, execution, state.revision().orElseThrow());
    }
    return execution.spec().workflowId().equals("install") || isWorkedOnBy(execution)
        ? following(execution)
        : this;
  }

  private RevisionHistory afterPhase(
      DeploymentEvent.PhaseStarted started, Execution execution, Revision now) {
    PlannedPhase phase = started.phase();
    if (phase.blueprint().isEmpty()) {
      return phase.topology().isEmpty() ? this : replacing(current().with(now));
    }
    if (now.equals(current().content())) {
      return following(execution);
    }
    ExecutionSpec spec = execution.spec();
    boolean rollsBack = phase.name().equals(UpdateTerms.ROLL_BACK);
    Optional<Integer> restores =
        rollsBack
            ? latest(
                    each ->
                        each.topology().equals(execution.topology())
                            && each.blueprint().equals(now.blueprint()))
                .map(NumberedRevision::number)
            : askedFor(spec);
    RevisionHistory before =
        rollsBack && isWorkedOnBy(execution)
            ? replacing(current().with(Result.ROLLED_BACK, current().executionId()))
            : this;
    return before
        .adding(now, restores, spec.requestedBy(), spec.reason(), started.at())
        .following(execution);
  }

  private static Optional<Integer> askedFor(ExecutionSpec spec) {
    return spec.parameters().get(UpdateTerms.TO_REVISION).orElse(Value.none())
            instanceof Value.Int number
        ? Optional.of(number.value().intValue())
        : Optional.empty();
  }

  private boolean isWorkedOnBy(Execution execution) {
    return current().executionId().equals(Optional.of(execution.id()));
  }

  private RevisionHistory following(Execution execution) {
    return current().outcome() == Result.SUCCEEDED
        ? this
        : replacing(current().with(outcomeOf(execution), Optional.of(execution.id())));
  }

  private static Result outcomeOf(Execution execution) {
    return switch (execution.status()) {
      case TERMINATED -> outcomeOfSuccess(execution);
      case FAILED -> hasRolledBack(execution) ? outcomeOfSuccess(execution) : Result.FAILED;
      case CANCELLED -> Result.CANCELLED;
      default -> Result.IN_PROGRESS;
    };
  }

  private static Result outcomeOfSuccess(Execution execution) {
    InstanceCounts counts = execution.result().orElseThrow().census();
    return counts.live() == 0 && counts.instances() > 0 ? Result.NOT_APPLIED : Result.SUCCEEDED;
  }

  /** Such an execution fails, though the revision that it has restored is in effect. */
  private static boolean hasRolledBack(Execution execution) {
    return execution.phases().stream()
            .anyMatch(
                phase ->
                    phase.name().equals(UpdateTerms.ROLL_BACK) && phase.blueprint().isPresent())
        && execution
            .result()
            .flatMap(ExecutionResult::error)
            .filter(UpdateTerms::saysRolledBack)
            .isPresent();
  }

  private RevisionHistory adding(
      Revision content,
      Optional<Integer> restores,
      String author,
      Optional<String> reason,
      Instant at) {
    List<NumberedRevision> longer = new ArrayList<>(all);
    // An install that is given other files goes on with those.
    longer.replaceAll(
        each ->
            each.outcome() == Result.IN_PROGRESS
                ? each.with(Result.NOT_APPLIED, each.executionId())
                : each);
    longer.add(
        new NumberedRevision(
            all.size() + 1,
            content,
            restores,
            author,
            reason,
            at,
            Result.NOT_APPLIED,
            Optional.empty()));
    return new RevisionHistory(List.copyOf(longer));
  }

  private RevisionHistory replacing(NumberedRevision last) {
    List<NumberedRevision> changed = new ArrayList<>(all);
    changed.set(all.size() - 1, last);
    return new RevisionHistory(List.copyOf(changed));
  }
}
