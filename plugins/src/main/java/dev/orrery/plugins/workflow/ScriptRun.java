package dev.orrery.plugins.workflow;

import dev.orrery.api.LogLevel;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.ctx.CtxArguments;
import dev.orrery.plugins.ctx.CtxException;
import dev.orrery.plugins.ctx.CtxReply;
import dev.orrery.plugins.ctx.ResourceReader;
import dev.orrery.plugins.ctx.RestCalls;
import dev.orrery.spi.rest.RestRequest;
import dev.orrery.spi.workflow.Departure;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.SecretGuard;
import dev.orrery.spi.workflow.WorkflowContext;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One process's way through an execution: along the journaled phases, then beyond them. */
final class ScriptRun {
  private static final Duration GRACE = Duration.ofSeconds(2);

  private final WaitHistory history;
  private final DeploymentModifications modifications = new DeploymentModifications();
  private final TaskFailures failures = new TaskFailures();
  private final ChangingQueries changingQueries = new ChangingQueries();
  private final StableQueries stableQueries;
  private final RestReads restReads;
  private final Map<Integer, BuiltInCall> builtInCalls = new HashMap<>();
  private final SecretGuard guard;
  private final ScriptProcess process;
  private final int resumes;
  private final Optional<ScriptClock> clock;
  private WorkflowContext context;
  private @Nullable Decision decision;
  private @Nullable CtxArguments endCall;
  private boolean cancelled;
  private boolean onlyReplaying;
  private Optional<Departure> departure = Optional.empty();

  /**
   * What the engine was told last, in place of the phase with this index.
   *
   * @param awaited what the script is waiting for, unless it has ended
   */
  private record Decision(int phase, Next next, Optional<ScriptWait> awaited) {}

  ScriptRun(
      WorkflowContext context,
      WorkflowJob job,
      ResourceReader resources,
      Optional<PythonWorkflow.Simulated> simulated) {
    this.context = context;
    clock = simulated.map(each -> new ScriptClock(each, context.workflowId()));
    resumes = context.resumes();
    history = new WaitHistory(context.earlier());
    stableQueries =
        new StableQueries(
            resources, history.hasMore() ? context.layoutBefore(0) : context.layout());
    guard = context.newSecretGuard();
    restReads = new RestReads(guard);
    process = new ScriptProcess(context, job, guard, simulated.isPresent());
  }

  /** Whether the execution is where this run left it, or has done the phase that it waits for. */
  boolean canGoOn(WorkflowContext now) {
    int phases = now.earlier().size();
    boolean inPlace =
        decision == null
            ? isAsleep() && phases == context.earlier().size()
            : phases == decision.phase()
                || (phases == decision.phase() + 1 && decision.awaited().isPresent());
    return inPlace && !process.isClosed() && now.resumes() == resumes;
  }

  private boolean isAsleep() {
    return clock.filter(ScriptClock::isAsleep).isPresent();
  }

  /** Runs the script until it asks for the last journaled wait, so that it does nothing new. */
  synchronized Optional<Departure> replay() throws InterruptedException {
    onlyReplaying = true;
    if (history.hasMore()) {
      var unused = next(context);
    }
    return departure;
  }

  synchronized Next next(WorkflowContext now) throws InterruptedException {
    context = now;
    Decision before = decision;
    if (before != null && before.phase() == now.earlier().size()) {
      return before.next();
    }
    decision = null;
    if (before != null) {
      answer(before.awaited().orElseThrow(), before.phase());
    }
    while (decision == null) {
      ScriptProcess.Event event =
          clock.isPresent() ? clock.get().next(process, history.position()) : process.next();
      if (process.isClosed()) {
        throw new Refusal(Refusal.Reason.UNAVAILABLE, "the workflow's script was let go");
      } else if (event instanceof ScriptProcess.Exited exited) {
        decide(ending(exited.error()), Optional.empty());
      } else {
        serve((ScriptProcess.Call) event);
      }
    }
    return decision.next();
  }

  /** Tells the script, and gives it a moment to end by itself. */
  synchronized void cancel() {
    boolean ended = decision != null && decision.awaited().isEmpty();
    if (ended || process.isClosed()) {
      return;
    }
    cancelled = true;
    if (decision != null) {
      process.answer(Value.none());
    }
    long deadline = System.nanoTime() + GRACE.toNanos();
    try {
      while (!isAsleep()
          && process.nextBefore(deadline).orElse(null) instanceof ScriptProcess.Call call) {
        serve(call);
      }
    } catch (InterruptedException firmer) {
      // The grace is over.
    } finally {
      close();
    }
  }

  void close() {
    process.close();
  }

  private void serve(ScriptProcess.Call call) {
    CtxArguments arguments = call.arguments();
    try {
      switch (call.action()) {
        case "inputs" ->
            process.answer(
                guard.reveal(context.parameters().without("script_path").without("script_source")));
        case "topology" -> process.answer(stableQueries.topology());
        case "run" -> await(modifications.noting(tasksOf(arguments)));
        case "install", "uninstall" -> await(new LifecycleWait(call.action(), arguments));
        case "start_modification" -> await(modifications.start(arguments.dict("counts")));
        case "finish", "rollback" ->
            await(modifications.close(call.action(), arguments.integer("modification")));
        case "built_in" -> callBuiltIn(arguments);
        case "local_task" -> keepOrRecall(new LocalTaskWait(arguments, guard));
        case "rest" -> read(RestCalls.requestOf(arguments));
        case "rest_change" -> await(new RestChange(RestCalls.requestOf(arguments), guard));
        case "execution" ->
            process.answer(
                StableQueries.execution(context).with("replaying", Value.of(history.hasMore())));
        case "read" ->
            process.answer(
                guard.reveal(changingQueries.read(arguments, history.upcomingReads(), context)));
        case "cancelled" -> process.answer(Value.of(cancelled));
        case "failed" -> process.answer(failures.note(arguments.integer("phase"), history));
        case "log" -> {
          String level = arguments.text("level").toUpperCase(Locale.ROOT);
          process.log(LogLevel.valueOf(level), arguments.text("message"));
          process.answer(Value.none());
        }
        case "seed", "now", "sleep" ->
            clock.orElseThrow(() -> new CtxException("this is no simulation")).serve(call, process);
        case "end" -> {
          endCall = arguments;
          process.answer(Value.none());
        }
        default -> process.answer(stableQueries.answer(call.action(), arguments, context));
      }
    } catch (CtxException e) {
      process.answer(new CtxReply.Fail(String.valueOf(e.getMessage())));
    }
  }

  private void read(RestRequest request) {
    if (!request.method().equals("GET")) {
      throw new CtxException(
          "only the workflow's own process can change something with the client");
    }
    process.answer(restReads.read(request, history.upcomingReads(), context));
  }

  /**
   * Waits for its next phase, or tells of its end. That is no phase, so a resume can get past it.
   */
  private void callBuiltIn(CtxArguments arguments) {
    int number = arguments.integer("number");
    BuiltInCall call =
        builtInCalls.computeIfAbsent(
            number,
            any ->
                new BuiltInCall(
                    arguments.text("name"),
                    (Value.Dict) guard.conceal(arguments.dict("parameters"))));
    String key = "end of call " + number;
    Optional<Value> end = history.upcomingReads().flatMap(reads -> reads.get(key));
    Optional<Next.Phase> planned = Optional.empty();
    if (!history.hasMore() && !cancelled) {
      Next next = call.next(context);
      if (next instanceof Next.End ended) {
        end = Optional.of(call.answerTo(ended));
        changingQueries.note(key, end.get());
      } else {
        planned = Optional.of((Next.Phase) next);
      }
    }
    if (end.isPresent()) {
      tell(history.position(), end.get());
    } else {
      await(call.waitFor(planned));
    }
  }

  /** The script asks before it runs a local task, and tells the outcome afterwards. */
  private void keepOrRecall(LocalTaskWait task) {
    if (history.isUpcoming(task) || (task.hasRun() && !history.hasMore())) {
      await(task);
    } else {
      tell(history.position(), Value.none());
    }
  }

  /** A wait that is journaled with its values in clear is known by those, as in format 1. */
  private TaskGraph tasksOf(CtxArguments call) {
    TaskGraph clear = TaskGraph.of(call);
    return history.isUpcoming(clear) ? clear : clear.concealedBy(guard);
  }

  private void await(ScriptWait wait) {
    if (cancelled) {
      process.answer(Value.none());
      return;
    }
    JournaledWait asked = JournaledWait.of(wait.lines());
    Optional<WaitHistory.Entry> journaled = history.upcoming();
    if (journaled.isPresent() && journaled.get().asked().equals(asked)) {
      if (onlyReplaying && history.isAtLast()) {
        decide(Next.success(), Optional.empty());
      } else {
        answer(wait, journaled.get().phase());
      }
      return;
    }
    if (journaled.isPresent()) {
      if (!wait.isPlannedOnce()) {
        // What is refused is never journaled, so a script that catches a refusal meets it in each
        // run.
        var unused = wait.plan(context, stableQueries.layout());
      }
      departure =
          Optional.of(journaled.get().asked().departureTo(asked, journaled.get().phase() + 1));
      decide(diverged(journaled.get().asked().differenceFrom(asked)), Optional.empty());
    } else {
      Next.Phase phase = wait.plan(context, stableQueries.layout());
      Value.Dict reads = changingQueries.news().withAll(restReads.news());
      Value memo = WaitHistory.memo(asked, reads, phase.memo(), resumes);
      decide(phase.remembering(memo), Optional.of(wait));
    }
  }

  private void answer(ScriptWait wait, int phase) {
    PhaseResult result = context.earlier().get(phase);
    Value answer = wait.answer(result, phase, stableQueries.layout());
    changingQueries.pass(WaitHistory.readsIn(result));
    restReads.pass();
    history.pass(phase);
    if (wait.changesInstances()) {
      boolean last = phase + 1 == context.earlier().size();
      stableQueries.moveTo(last ? context.layout() : context.layoutBefore(phase + 1));
      failures.instancesChanged(history.position());
    }
    process.allowMoreLines();
    tell(phase, answer);
  }

  private void tell(int phase, Value answer) {
    process.answer(
        Value.Dict.EMPTY
            .with("phase", Value.of(phase))
            .with("result", answer)
            .with("waits", Value.of(history.position()))
            .with("replaying", Value.of(history.hasMore())));
  }

  private Next ending(String otherwise) {
    CtxArguments words =
        Objects.requireNonNullElse(
            endCall, new CtxArguments(Value.Dict.EMPTY.with("error", Value.of(otherwise))));
    Optional<String> missing = words.optionalText("missing");
    if (onlyReplaying && missing.isPresent()) {
      throw Refusal.unsupported(
          "the script cannot run on this machine: " + guard.mask(missing.get()));
    }
    Optional<String> error = words.optionalText("error").map(guard::mask);
    departure =
        history
            .upcoming()
            .map(
                entry ->
                    new Departure(
                        entry.phase() + 1,
                        entry.asked().first(),
                        "the end" + error.map(", with the error: "::concat).orElse("")));
    Optional<WaitHistory.Entry> missed = history.upcoming().filter(any -> endCall != null);
    Next next =
        missed.isPresent()
            ? diverged(
                "then it asked for %s; now it ends%s"
                    .formatted(
                        missed.get().asked().first(), error.map(" with "::concat).orElse("")))
            : error
                .map(message -> failures.outcome(message, words, history, context))
                .orElse(Next.success());
    if (next instanceof Next.End) {
      words
          .optionalText("traceback")
          .ifPresent(text -> context.log(LogLevel.ERROR, guard.mask(text.strip())));
    }
    return next;
  }

  private Next diverged(String difference) {
    return Next.failure(
        ("the script ran again to carry the execution on, and asked for something different the"
                + " second time, at wait number %d: %s. A workflow must not decide by the time, by"
                + " chance or by anything else outside ctx")
            .formatted(history.position() + 1, difference));
  }

  private void decide(Next next, Optional<ScriptWait> awaited) {
    decision = new Decision(context.earlier().size(), next, awaited);
  }
}
