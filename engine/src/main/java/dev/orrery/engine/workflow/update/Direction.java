package dev.orrery.engine.workflow.update;

import dev.orrery.engine.workflow.UpdateTerms;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;

/** An update moves forward, and after a failure it may move back through the same phases. */
enum Direction {
  FORWARD,
  BACK;

  private static final String READOPTION = UpdateTerms.ROLL_BACK;
  private static final String PREFIX = "back_";

  static Direction of(PhaseResult phase) {
    return phase.name().equals(READOPTION) || phase.name().startsWith(PREFIX) ? BACK : FORWARD;
  }

  /** The results of the execution's phases in this direction. */
  List<PhaseResult> phasesOf(WorkflowContext context) {
    return context.earlier().stream().filter(phase -> of(phase) == this).toList();
  }

  /** The phase under the name that it has in this direction. */
  Next.Phase named(Next.Phase phase) {
    if (this == FORWARD) {
      return phase;
    }
    String name =
        phase.name().equals(UpdatePhase.ADOPT.label()) ? READOPTION : PREFIX + phase.name();
    return new Next.Phase(
        name, phase.schedule(), phase.topology(), phase.blueprint(), phase.errands(), phase.memo());
  }

  static String forwardName(PhaseResult phase) {
    return phase.name().equals(READOPTION)
        ? UpdatePhase.ADOPT.label()
        : phase.name().replace(PREFIX, "");
  }
}
