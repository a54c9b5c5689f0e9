package dev.orrery.plugins.workflow;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.ctx.CtxArguments;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The failures of tasks that were raised in the script, numbered in order.
 *
 * <p>On a resume the engine runs the last phase's failed tasks again. If the script died of a
 * failure in an earlier phase, as after a {@code finally} with tasks of its own, a phase with no
 * work takes it back to where that was raised. The next process runs the tasks again there. It goes
 * back in the same way to a local task that failed, and to a request that was refused.
 */
final class TaskFailures {
  /**
   * One failure.
   *
   * @param phase the one in which its tasks ran
   * @param position how many waits were over when it was raised
   */
  private record Raised(int phase, int position) {}

  private final List<Raised> raised = new ArrayList<>();
  private int fewestWaitsKept;

  /** The failure's number, or nothing if its tasks are to run again instead. */
  Value note(int phase, WaitHistory history) {
    int number = raised.size();
    raised.add(new Raised(phase, history.position()));
    return history.repeats(number) ? Value.none() : Value.of(number);
  }

  /** Closes the way back to before this many waits. */
  void instancesChanged(int waits) {
    fewestWaitsKept = waits;
  }

  /** What follows an exception that the script did not catch. */
  Next outcome(String error, CtxArguments endCall, WaitHistory history, WorkflowContext context) {
    if (endCall.optional("failure").isPresent()) {
      return afterFailure(error, endCall, context);
    }
    if (endCall.optional("refused_after").isPresent()) {
      int waits = endCall.integer("refused_after");
      if (history.phaseAfter(waits).filter(phase -> predatesResume(phase, context)).isPresent()) {
        return goBack(waits, Optional.empty(), error, context);
      }
    }
    return Next.failure(error);
  }

  private Next afterFailure(String error, CtxArguments endCall, WorkflowContext context) {
    Raised cause = raised.get(endCall.integer("failure"));
    PhaseResult phase = context.earlier().get(cause.phase());
    // In a phase with no steps, the engine has nothing to run again.
    if (predatesResume(cause.phase() + (phase.segments().isEmpty() ? 0 : 1), context)) {
      return goBack(cause.position(), endCall.optional("failure"), error, context);
    }
    return new Next.End(
        Optional.of(error), endCall.flag("unchanged") ? phase.failures() : List.of());
  }

  private static boolean predatesResume(int phase, WorkflowContext context) {
    return phase < context.earlier().size()
        && WaitHistory.resumesBefore(context.earlier().get(phase)) < context.resumes();
  }

  private Next goBack(int waits, Optional<Value> failure, String error, WorkflowContext context) {
    return waits < fewestWaitsKept
        ? Next.failure(
            error
                + "; the script then changed the deployment's instances, so a resume cannot repeat"
                + " that: start the workflow again")
        : Next.phase("resume", Schedule.builder().build())
            .remembering(WaitHistory.memoOfReturn(failure, waits, context.resumes()));
  }
}
