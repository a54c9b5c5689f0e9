package dev.orrery.plugins.workflow;

import static dev.orrery.plugins.script.TestInvocation.dict;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.plugins.ctx.Arguments;
import dev.orrery.plugins.ctx.CtxException;
import org.junit.jupiter.api.Test;

class TasksTest {
  @Test
  void anUnknownStateIsAnErrorThatTheScriptCanCatch() {
    Arguments call =
        new Arguments(
            dict("{'tasks': [{'do': 'set_state', 'instance': 'db_1', 'state': 'happy'}]}"));

    assertThatThrownBy(() -> Tasks.of(call))
        .isInstanceOf(CtxException.class)
        .hasMessageStartingWith("'happy' is no state (there are: uninitialized, ");
  }
}
