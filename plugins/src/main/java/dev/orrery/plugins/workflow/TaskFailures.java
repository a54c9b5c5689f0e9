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
 * work takes it back to where that was raised. The next process runs the tasks again there.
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
  private int firstRepeatable;

  /** The failure's number, or nothing if its tasks are to run again instead. */
  Value note(int phase, WaitHistory history) {
    int number = raised.size();
    raised.add(new Raised(phase, history.position()));
    return history.repeats(number) ? Value.none() : Value.of(number);
  }

  /** Closes the way back to the failures so far. */
  void instancesChanged() {
    firstRepeatable = raised.size();
  }

  /** What follows an exception that the script did not catch. */
  Next outcome(String error, CtxArguments endCall, WorkflowContext context) {
    if (endCall.optional("failure").isEmpty()) {
      return Next.failure(error);
    }
    int number = endCall.integer("failure");
    Raised cause = raised.get(number);
    List<PhaseResult> phases = context.earlier();
    boolean passedOverByResume =
        cause.phase() + 1 < phases.size()
            && WaitHistory.resumesBefore(phases.get(cause.phase() + 1)) < context.resumes();
    if (!passedOverByResume) {
      boolean named = endCall.flag("unchanged") && cause.phase() < phases.size();
      return new Next.End(
          Optional.of(error), named ? phases.get(cause.phase()).failures() : List.of());
    }
    return number < firstRepeatable
        ? Next.failure(
            error
                + "; the script then changed the deployment's instances, so a resume cannot repeat"
                + " that: start the workflow again")
        : Next.phase("resume", Schedule.builder().build())
            .remembering(WaitHistory.memoOfReturn(number, cause.position(), context.resumes()));
  }
}
