package dev.orrery.engine.execution;

import dev.orrery.api.Digest;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.InstanceState;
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
import dev.orrery.engine.deployment.Revision;
import dev.orrery.engine.instance.Pace;
import dev.orrery.engine.instance.View;
import dev.orrery.engine.operation.Runner;
import dev.orrery.engine.workflow.Workflows;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks workflows what is next, and stores their answers. Every call may block. */
public final class Planner {
  private static final Logger LOG = LoggerFactory.getLogger(Planner.class);

  private final Workflows workflows;
  private final Archive archive;
  private final InstanceIds ids;
  private final Runner runner;

  public Planner(Workflows workflows, Archive archive, InstanceIds ids, Runner runner) {
    this.workflows = workflows;
    this.archive = archive;
    this.ids = ids;
    this.runner = runner;
  }

  /**
   * The request that starts an execution, with its first phase.
   *
   * @throws Refusal if it cannot run
   */
  public Request.Start start(Order order, Deployment state, View view) {
    Revision revision = state.revision().orElseThrow();
    Next next = ask(order, archive.layout(revision.topology()), view, List.of());
    Optional<PlannedPhase> first =
        next instanceof Next.Phase phase ? Optional.of(store(phase)) : Optional.empty();
    return new Request.Start(order, first, revision, state.executions());
  }

  /** What follows the phases that the unfinished execution has been through. */
  Request next(Deployment state, View view, History history) {
    Execution execution = state.unfinished().orElseThrow();
    Layout layout = archive.layout(state.revision().orElseThrow().topology());
    Census census = Census.of(layout, view);
    if (execution.pace() != Pace.GO) {
      return end(
          state,
          history,
          new Conclusion(ExecutionStatus.CANCELLED, Optional.empty(), List.of(), census));
    }
    Next next = askOrFail(execution, layout, view);
    if (next instanceof Next.Phase phase) {
      return new Request.BeginPhase(execution.number(), execution.phases().size(), store(phase));
    }
    Next.End end = (Next.End) next;
    ExecutionStatus status =
        end.error().isPresent() ? ExecutionStatus.FAILED : ExecutionStatus.TERMINATED;
    return end(state, history, new Conclusion(status, end.error(), end.failures(), census));
  }

  /** No instance has anything left to journal, so only the deployment can outdate the tally. */
  private Request end(Deployment state, History history, Conclusion conclusion) {
    Digest tally = archive.put(Unsealed.tally(history, state.info().orElseThrow().id()));
    return new Request.End(state.executions(), conclusion, tally, state.chain().version());
  }

  private Next askOrFail(Execution execution, Layout layout, View view) {
    List<PhaseResult> earlier = new ArrayList<>();
    for (PlannedPhase phase : execution.phases()) {
      earlier.add(
          PhaseResults.of(execution, earlier.size(), archive.schedule(phase.schedule()), view));
    }
    try {
      return ask(execution.order(), layout, view, List.copyOf(earlier));
    } catch (Refusal e) {
      if (e.reason() == Refusal.Reason.UNAVAILABLE) {
        throw e;
      }
      return Next.failure(String.valueOf(e.getMessage()));
    }
  }

  private Next ask(Order order, Layout layout, View view, List<PhaseResult> earlier) {
    Workflow workflow = workflows.implementation(order.implementation());
    try {
      Next next = workflow.next(new Context(layout, view, order.parameters(), earlier, ids));
      if (Objects.requireNonNull(next, "it gave no answer") instanceof Next.Phase phase) {
        new Preflight(phase.topology().map(Layout::new).orElse(layout), view, runner)
            .check(phase.schedule());
      }
      return next;
    } catch (Refusal e) {
      throw e;
    } catch (RuntimeException | AssertionError | LinkageError | StackOverflowError e) {
      LOG.debug("The workflow {} threw", workflow.name(), e);
      throw new Refusal(
          Refusal.Reason.INVALID, "the workflow '%s' broke: %s".formatted(workflow.name(), e), e);
    }
  }

  private PlannedPhase store(Next.Phase phase) {
    return new PlannedPhase(
        phase.name(),
        archive.put(phase.schedule()),
        phase.topology().map(archive::put),
        phase.memo());
  }

  private record Context(
      Layout layout, View view, Value.Dict parameters, List<PhaseResult> earlier, InstanceIds ids)
      implements WorkflowContext {
    @Override
    public InstanceState stateOf(String instanceId) {
      return view.of(instanceId).state();
    }

    @Override
    public Value.Dict runtimePropertiesOf(String instanceId) {
      return view.propertiesOf(instanceId);
    }

    @Override
    public String newInstanceId(String name) {
      return ids.next(name);
    }
  }
}
