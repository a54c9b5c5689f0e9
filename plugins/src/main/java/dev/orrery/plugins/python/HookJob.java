package dev.orrery.plugins.python;

import dev.orrery.api.LogLevel;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.plugins.ctx.CtxArguments;
import dev.orrery.plugins.ctx.CtxException;
import dev.orrery.plugins.ctx.CtxReply;
import dev.orrery.plugins.ctx.RestCalls;
import dev.orrery.plugins.process.JobExit;
import dev.orrery.plugins.process.JobListener;
import dev.orrery.plugins.process.ProcessJob;
import dev.orrery.plugins.process.Workspace;
import dev.orrery.spi.plugin.HookCall;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Answers {@code run_hook.py}, and passes on what it prints. */
final class HookJob implements JobListener {
  private final HookCall call;
  private volatile Optional<String> failure = Optional.empty();

  HookJob(HookCall call) {
    this.call = call;
  }

  /** Runs the hook to its end, and gives its failure if it has one. */
  Optional<String> run(Workspace here, String interpreter)
      throws IOException, InterruptedException {
    JobExit exit =
        here.run(
            ProcessJob.of(PythonRuntime.command(here, interpreter, "run_hook.py", call.function()))
                .with(Map.of("CTX_SOCKET_URL", here.ctxUrl()))
                .needing(Optional.of(interpreter)),
            this);
    if (exit.obstacle().isPresent()) {
      return Optional.of(
          "it needs %s, which is not installed or not on PATH".formatted(interpreter));
    }
    return failure.or(
        () ->
            Optional.of("it ended with status " + exit.status()).filter(any -> exit.status() != 0));
  }

  @Override
  public void stdout(String line) {
    call.log().accept(LogLevel.INFO, line);
  }

  @Override
  public void stderr(String line) {
    call.log().accept(LogLevel.WARNING, line);
  }

  @Override
  public CtxReply call(List<String> request) {
    if (request.size() != 2 || !request.get(0).equals("python")) {
      return new CtxReply.Fail("a hook has no ctx command");
    }
    try {
      return answer(CtxArguments.in(ValueJson.parse(request.get(1))));
    } catch (CtxException | Refusal | IllegalArgumentException e) {
      return new CtxReply.Fail(String.valueOf(e.getMessage()));
    }
  }

  private CtxReply answer(CtxArguments asked) {
    return switch (asked.text("action")) {
      case "inputs" -> CtxReply.json(call.inputs());
      case "hook" -> CtxReply.json(call.context());
      case "rest" ->
          CtxReply.json(RestCalls.answerOf(call.rest().apply(RestCalls.requestOf(asked))));
      case "log" -> {
        call.log()
            .accept(
                LogLevel.valueOf(asked.text("level").toUpperCase(Locale.ROOT)),
                asked.text("message"));
        yield CtxReply.json(Value.none());
      }
      case "raise" -> {
        failure = Optional.of(asked.text("message"));
        yield CtxReply.json(Value.none());
      }
      default -> new CtxReply.Fail("a hook belongs to no node instance, so it cannot use this");
    };
  }
}
