package dev.orrery.engine.execution;

import dev.orrery.api.Cancellation;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.Digest;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.archive.Archive;
import dev.orrery.engine.archive.InstanceIds;
import dev.orrery.engine.deployment.Census;
import dev.orrery.engine.deployment.Conclusion;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.deployment.Order;
import dev.orrery.engine.deployment.PlannedPhase;
import dev.orrery.engine.deployment.Request;
import dev.orrery.engine.facts.Labelling;
import dev.orrery.engine.facts.World;
import dev.orrery.engine.instance.View;
import dev.orrery.engine.operation.LogBook;
import dev.orrery.engine.operation.Runner;
import dev.orrery.engine.replay.Replays;
import dev.orrery.engine.seal.Tallier;
import dev.orrery.engine.workflow.Availability;
import dev.orrery.engine.workflow.Cascading;
import dev.orrery.engine.workflow.Implementation;
import dev.orrery.engine.workflow.Workflows;
import dev.orrery.spi.storage.Catalog;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks workflows what is next, and stores their answers. Every call may block. */
public final class Planner {
  private static final Logger LOG = LoggerFactory.getLogger(Planner.class);

  private final Workflows workflows;
  private final HeapBudget heap;
  private final Shelves shelves;
  private final Archive archive;
  private final Runner runner;
  private final Supplier<ScheduleAdoption> schedules;

  /** Where the things that workflows ask for are kept. */
  public record Shelves(World world, History history, InstanceIds ids, LogBook logBook) {
    Archive archive() {
      return world.archive();
    }

    Catalog catalog() {
      return world.catalog();
    }
  }

  public Planner(
      Workflows workflows,
      HeapBudget heap,
      Shelves shelves,
      Runner runner,
      Supplier<ScheduleAdoption> schedules) {
    this.heap = heap;
    this.workflows = workflows;
    this.shelves = shelves;
    this.archive = shelves.archive();
    this.runner = runner;
    this.schedules = schedules;
  }

  /**
   * The request that starts an execution, with its first phase if that can be known now.
   *
   * @throws Refusal if it cannot run
   */
  public Request start(Order order, Deployment state, View view) {
    Situation situation = Situation.of(shelves, runner, state.wouldBegin(order), state, view);
    requireReady(situation);
    Optional<PlannedPhase> first =
        workflows.get(order.implementation()).isPure()
                && ask(situation, new Consultation()) instanceof Next.Phase phase
            ? Optional.of(store(phase, situation))
            : Optional.empty();
    return new Request.Start(order, first, state.chain().version());
  }

  /**
   * The request that queues an execution.
   *
   * @throws Refusal if its parameters name what the deployment lacks
   */
  public Request queue(Order order, Deployment state, View view) {
    check(Situation.of(shelves, runner, state.wouldBegin(order), state, view));
    return new Request.Enqueue(order, state.executions());
  }

  /** What it would take to resume an execution that has ended. */
  public Resumption resumption(ExecutionInfo ended, Deployment state, View view) {
    Optional<String> obstacle = state.obstacleToResuming(ended);
    if (obstacle.isPresent()) {
      return new Resumption(obstacle, Optional.empty());
    }
    Situation situation = Situation.of(shelves, runner, state.latest().orElseThrow(), state, view);
    return new Resumption(
        guarded(situation, workflow -> workflow.obstacleToResuming(situation)),
        situation.earlier().last());
  }

  /**
   * The request that takes up an execution that has ended.
   *
   * @param reset whether operations that were cut off may run again
   * @throws Refusal if it cannot be taken up
   */
  public Request resume(
      ExecutionInfo ended, Deployment state, View view, boolean reset, String requestedBy) {
    heap.requireRoomFor(archive.layout(state.topology()).topology());
    Resumption resumption = resumption(ended, state, view);
    Optional<String> refusal = resumption.refusal(reset);
    if (refusal.isPresent()) {
      throw new Refusal(
          Refusal.Reason.CONFLICT,
          "the %s (execution %s) cannot be resumed: %s"
              .formatted(ended.workflowId(), ended.id(), refusal.get()));
    }
    Optional<PlannedPhase> rest =
        resumption.last().map(last -> last.planned().continuedBy(archive.put(last.rest())));
    return new Request.Resume(ended.id(), rest, state.chain().version(), requestedBy);
  }

  /**
   * What follows the phases that the unfinished execution has been through.
   *
   * @param errandFailure why an errand of the last of them failed, if one did
   */
  Request next(
      Deployment state,
      View view,
      Replays replays,
      Consultation consultation,
      Optional<String> errandFailure) {
    Execution execution = state.unfinished().orElseThrow();
    Situation situation = Situation.of(shelves, runner, execution, state, view);
    if (execution.cancellation().isPresent()) {
      if (execution.cancellation().get() == Cancellation.CANCEL) {
        tellOfCancel(situation);
      }
      return end(state, replays, conclusion(ExecutionStatus.CANCELLED, Next.success(), situation));
    }
    Next next =
        errandFailure.<Next>map(Next::failure).orElseGet(() -> askOrFail(situation, consultation));
    if (next instanceof Next.Phase phase) {
      // What a workflow has logged stands before the phase that follows.
      shelves.logBook().flush();
      return new Request.BeginPhase(
          execution.number(), execution.phases().size(), store(phase, situation));
    }
    Next.End end = (Next.End) next;
    ExecutionStatus status =
        end.error().isPresent() ? ExecutionStatus.FAILED : ExecutionStatus.TERMINATED;
    return end(state, replays, conclusion(status, end, situation));
  }

  private static Conclusion conclusion(ExecutionStatus status, Next.End end, Situation situation) {
    Layout layout = situation.layout();
    Census census = Census.of(layout, situation.view());
    return new Conclusion(
        status,
        end.error(),
        end.failures(),
        census,
        Lapses.after(situation.state(), layout, situation.view(), situation.facts(), census));
  }

  /** No instance has anything left to journal, so only the deployment can outdate the tally. */
  Request end(Deployment state, Replays replays, Conclusion conclusion) {
    // An execution shows its end only when its whole log can be read.
    shelves.logBook().flush();
    Tallier tallier = new Tallier();
    replays.readUnsealed(state.id(), tallier::add);
    Digest tally = archive.put(tallier.finish());
    return new Request.End(state.executions(), conclusion, tally, state.chain().version());
  }

  /** As {@link WorkflowContext#requireRunnable}, outside any execution. */
  public void requireRunnable(String deploymentId, Layout layout, View view, Schedule schedule) {
    heap.requireRoomFor(layout.topology());
    new Preflight(deploymentId, layout, view, shelves.world(), runner).check(schedule);
  }

  /** Refuses a move between two layouts if the second one's labels have no allowed values. */
  public void requireLabels(DeploymentInfo deployment, Layout from, Layout to) {
    var unused = new Labelling(shelves.world(), deployment).leaving(from).adopting(to);
  }

  /** Tells the workflow that this execution's driver is gone. */
  void release(Order order) {
    workflows.lookUp(order.implementation()).ifPresent(each -> each.release(order.executionId()));
  }

  private void tellOfCancel(Situation situation) {
    try {
      workflowOf(situation).cancelled(situation);
    } catch (RuntimeException e) {
      LOG.debug("The workflow {} threw, which stops no cancel", situation.workflowId(), e);
    }
  }

  private Next askOrFail(Situation situation, Consultation consultation) {
    try {
      if (situation.earlier().isEmpty()) {
        requireReady(situation);
      }
      Next next = ask(situation, consultation);
      if (next instanceof Next.End end && end.error().isEmpty() && installsThePlan(situation)) {
        schedules
            .get()
            .complete(
                situation.state().info().orElseThrow(),
                situation.layout().topology(),
                situation.order().requestedBy());
      }
      return next;
    } catch (Refusal e) {
      if (e.reason() == Refusal.Reason.UNAVAILABLE) {
        throw e;
      }
      return Next.failure(String.valueOf(e.getMessage()));
    }
  }

  private static boolean installsThePlan(Situation situation) {
    return situation.workflowId().matches("install|update")
        && situation.order().parameters().get("preview").filter(Value::truthy).isEmpty();
  }

  /** A phase that adopts a plan must leave a note of the default schedules until then. */
  private void prepareSchedules(Next.Phase phase, Situation situation) {
    if (phase.blueprint().isPresent() && phase.topology().isPresent()) {
      schedules
          .get()
          .prepare(
              situation.state().info().orElseThrow(),
              situation.layout().plan(),
              phase.topology().get(),
              situation.order().requestedBy())
          .run();
    }
  }

  private void requireReady(Situation situation) {
    check(situation);
    Order order = situation.order();
    Optional<Refusal> unavailable =
        Availability.refusal(
            order.workflowId(), order.implementation(), situation.layout(), situation::stateOf);
    if (unavailable.isPresent()) {
      throw unavailable.get();
    }
  }

  private void check(Situation situation) {
    heap.requireRoomFor(situation.layout().topology());
    var unused =
        guarded(
            situation,
            workflow -> {
              workflow.check(situation);
              return true;
            });
  }

  private Next ask(Situation situation, Consultation consultation) {
    return guarded(
        situation,
        workflow -> {
          Next next = consultation.ask(workflow, situation);
          if (Objects.requireNonNull(next, "it gave no answer") instanceof Next.Phase phase) {
            Layout layout = phase.topology().map(Layout::new).orElseGet(situation::layout);
            phase.topology().ifPresent(heap::requireRoomFor);
            situation.requireRunnable(layout, phase.schedule());
            var unused = situation.labelsAfter(phase);
            prepareSchedules(phase, situation);
          }
          return next;
        });
  }

  private Workflow workflowOf(Situation situation) {
    Implementation implementation = situation.order().implementation();
    return Cascading.ifDeclared(workflows.get(implementation), implementation, situation);
  }

  /** Turns whatever a workflow's code throws into a refusal. */
  private <T> T guarded(Situation situation, Function<Workflow, T> question) {
    Workflow workflow = workflowOf(situation);
    try {
      return question.apply(workflow);
    } catch (Refusal e) {
      throw e;
    } catch (RuntimeException | AssertionError | LinkageError | StackOverflowError e) {
      String name = situation.workflowId();
      LOG.debug("The workflow {} threw", name, e);
      throw new Refusal(
          Refusal.Reason.INVALID, "the workflow '%s' broke: %s".formatted(name, e), e);
    }
  }

  private PlannedPhase store(Next.Phase phase, Situation situation) {
    return new PlannedPhase(
        phase.name(),
        archive.put(new ScheduleEncryption(situation.secrecy()).of(phase.schedule())),
        phase.topology().map(archive::put),
        phase.blueprint(),
        situation.labelsAfter(phase),
        phase.errands(),
        phase.memo(),
        false);
  }
}
