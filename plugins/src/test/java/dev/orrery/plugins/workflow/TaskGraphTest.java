package dev.orrery.plugins.workflow;

import static dev.orrery.plugins.script.TestInvocation.dict;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.plugins.ctx.CtxArguments;
import dev.orrery.plugins.ctx.CtxException;
import org.junit.jupiter.api.Test;

class TaskGraphTest {
  @Test
  void anUnknownStateIsAnErrorThatTheScriptCanCatch() {
    CtxArguments call =
        new CtxArguments(
            dict("{'tasks': [{'do': 'set_state', 'instance': 'db_1', 'state': 'happy'}]}"));

    assertThatThrownBy(() -> TaskGraph.of(call))
        .isInstanceOf(CtxException.class)
        .hasMessageStartingWith("'happy' is no state (there are: uninitialized, ");
  }
}
