package dev.orrery.plugins.workflow;

import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.ctx.CtxArguments;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A script's call of a built-in workflow. Each of that workflow's phases is one wait. */
final class BuiltInCall {
  private final String name;
  private final Value.Dict parameters;
  private final List<PhaseResult> phases = new ArrayList<>();
  private int firstPhase;

  /** Takes the parameters as they may be stored. */
  BuiltInCall(String name, Value.Dict parameters) {
    this.name = name;
    this.parameters = parameters;
  }

  /** What the workflow does next. If it refuses, that is its end. */
  Next next(WorkflowContext context) {
    try {
      return context.nextOfBuiltIn(name, parameters, firstPhase, List.copyOf(phases));
    } catch (Refusal refusal) {
      return Next.failure(String.valueOf(refusal.getMessage()));
    }
  }

  /** What the script is told of the end. Its failure is that of the workflow's last phase. */
  Value answerTo(Next.End end) {
    return Value.Dict.EMPTY
        .with("error", end.error().map(Value::of).orElse(Value.none()))
        .with("phase", phases.isEmpty() ? Value.none() : Value.of(firstPhase + phases.size() - 1));
  }

  /** The wait for its next phase, which is not planned again if it is journaled. */
  ScriptWait waitFor(Optional<Next.Phase> planned) {
    return new ScriptWait() {
      private boolean changedInstances;

      @Override
      public List<String> lines() {
        return List.of("the workflow " + name + JournaledWait.marks(parameters));
      }

      @Override
      public boolean isPlannedOnce() {
        return true;
      }

      @Override
      public Next.Phase plan(WorkflowContext context, Layout layout) {
        Next.Phase phase = planned.orElseThrow();
        return phase.remembering(
            Value.Dict.EMPTY
                .with("memo", phase.memo())
                .with("changes_instances", Value.of(phase.topology().isPresent())));
      }

      @Override
      public Value answer(PhaseResult result, int phase, Layout before) {
        CtxArguments notes = WaitHistory.notesIn(result);
        changedInstances = notes.flag("changes_instances");
        firstPhase = phase - phases.size();
        phases.add(result.withMemo(notes.optional("memo").orElse(Value.none())));
        return Value.none();
      }

      @Override
      public boolean changesInstances() {
        return changedInstances;
      }
    };
  }
}
