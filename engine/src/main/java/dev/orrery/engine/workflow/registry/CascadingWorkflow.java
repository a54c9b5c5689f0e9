package dev.orrery.engine.workflow.registry;

import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.plan.WorkflowDefinition;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.workflow.BuiltInWorkflow;
import dev.orrery.engine.workflow.WorkflowImplementation;
import dev.orrery.engine.workflow.update.Update;
import dev.orrery.spi.workflow.Errand;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A workflow that, once it has succeeded, runs on each of the deployment's children too. */
public record CascadingWorkflow(Workflow own) implements Workflow {
  private static final String PHASE = "cascade";

  /** A user's workflow may give its phases any name, and has no reason to keep this memo. */
  private static final Value MARK = Value.of("is_cascading");

  /** The workflow as the blueprint declares it. An update's parameters fit one deployment only. */
  public static Workflow ifDeclared(
      Workflow own, WorkflowImplementation implementation, WorkflowContext context) {
    WorkflowDefinition definition = context.layout().plan().workflows().get(context.workflowId());
    return definition != null && definition.cascading() && !implementation.isBuiltIn(Update.NAME)
        ? new CascadingWorkflow(own)
        : own;
  }

  /** Whether a phase with this memo is the cascade, and so none of the workflow's own. */
  public static boolean isCascade(Value memo) {
    return memo.equals(MARK);
  }

  @Override
  public String name() {
    return own.name();
  }

  @Override
  public Map<String, Parameter> parameters() {
    return own.parameters();
  }

  @Override
  public void check(WorkflowContext context) {
    own.check(context);
  }

  @Override
  public Next next(WorkflowContext context) {
    if (hasCascaded(context)) {
      return Next.success();
    }
    Next next = own.next(context);
    if (!(next instanceof Next.End end) || end.error().isPresent()) {
      return next;
    }
    List<Errand> errands =
        context.children().stream()
            .map(child -> new Errand(child, context.workflowId(), context.parameters()))
            .toList();
    return errands.isEmpty()
        ? end
        : Next.phase(PHASE, Schedule.builder().build()).running(errands).remembering(MARK);
  }

  @Override
  public Optional<String> obstacleToResuming(WorkflowContext context) {
    return hasCascaded(context) ? Optional.empty() : own.obstacleToResuming(context);
  }

  @Override
  public boolean isPure() {
    return own.isPure();
  }

  @Override
  public void cancelled(WorkflowContext context) {
    if (!hasCascaded(context)) {
      own.cancelled(context);
    }
  }

  @Override
  public void release(String executionId) {
    own.release(executionId);
  }

  private static boolean hasCascaded(WorkflowContext context) {
    return BuiltInWorkflow.lastPhase(context).filter(last -> isCascade(last.memo())).isPresent();
  }
}
