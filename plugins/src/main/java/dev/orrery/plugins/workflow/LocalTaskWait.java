package dev.orrery.plugins.workflow;

import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.ctx.CtxArguments;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.SecretGuard;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;

/** A function that has run in the script. Its phase keeps the outcome, so no replay calls it. */
record LocalTaskWait(CtxArguments call, SecretGuard guard) implements ScriptWait {
  @Override
  public List<String> lines() {
    return List.of("local task " + call.integer("number"));
  }

  boolean hasRun() {
    return call.optional("outcome").isPresent();
  }

  @Override
  public Next.Phase plan(WorkflowContext context, Layout layout) {
    return Next.phase("local task", Schedule.builder().build())
        .remembering(Value.Dict.EMPTY.with("outcome", guard.conceal(call.dict("outcome"))));
  }

  @Override
  public Value answer(PhaseResult result, int phase, Layout before) {
    return WaitHistory.notesIn(result).dict("outcome");
  }
}
