package dev.orrery.plugins.workflow;

import dev.orrery.api.LogLevel;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.plugins.ctx.CtxArguments;
import dev.orrery.plugins.ctx.CtxReply;
import dev.orrery.plugins.process.JobListener;
import dev.orrery.spi.workflow.SecretGuard;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** A running script, seen as a series of calls. It stands still from each until its answer. */
final class ScriptProcess implements JobListener {
  private static final int MOST_LINES_PER_PHASE = 10_000;

  /**
   * A simulated process ends at this reply, which spares its launcher. See simulation/process.py.
   */
  private static final CtxReply LET_GO = new CtxReply.Fail("the simulation has let go");

  private static final long MILLIS_TO_GO = 500;

  /** What the process does next. */
  sealed interface Event {}

  record Call(CtxArguments arguments) implements Event {
    String action() {
      return arguments.text("action");
    }
  }

  /**
   * The process is gone, with this error unless the script has said how it ended.
   *
   * @param byMachine whether this machine could not run it, whatever the script is
   */
  record Exited(String error, boolean byMachine) implements Event {}

  private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
  private final BlockingQueue<CtxReply> replies = new LinkedBlockingQueue<>();
  private final AtomicLong lines = new AtomicLong();
  private final WorkflowContext context;
  private final SecretGuard guard;
  private final Thread thread;
  private final boolean simulated;
  private final CountDownLatch started = new CountDownLatch(1);
  private volatile boolean closed;

  ScriptProcess(WorkflowContext context, WorkflowJob job, SecretGuard guard, boolean simulated) {
    this.simulated = simulated;
    this.guard = guard;
    this.context = context;
    thread = new Thread(() -> events.add(run(job)), "orrery-workflow");
    thread.setDaemon(true);
    thread.start();
  }

  private Exited run(WorkflowJob job) {
    try {
      return job.run(context, this, this::warn);
    } catch (InterruptedException e) {
      return new Exited("the script was stopped", false);
    } catch (RuntimeException e) {
      return new Exited(
          "the script cannot run: " + (e instanceof Refusal ? e.getMessage() : e), true);
    } finally {
      started.countDown();
    }
  }

  /** Only the run that builds an environment has warnings, and simulated runs must not differ. */
  private void warn(String warning) {
    if (!simulated) {
      context.log(LogLevel.WARNING, warning);
    }
  }

  @Override
  public void starting() {
    started.countDown();
  }

  /** Returns when its code is ready, which has time limits of its own, or when it has failed. */
  void awaitStart() throws InterruptedException {
    started.await();
  }

  Event next() throws InterruptedException {
    return events.take();
  }

  Optional<Event> nextBefore(long deadline) throws InterruptedException {
    long left = deadline - System.nanoTime();
    return Optional.ofNullable(left > 0 ? events.poll(left, TimeUnit.NANOSECONDS) : null);
  }

  /** The script gets it in clear. */
  void answer(Value value) {
    answer(
        CtxReply.json(
            Sensitives.mapLeaves(
                value, leaf -> Sensitives.isIn(leaf) ? guard.reveal(leaf) : leaf)));
  }

  void answer(CtxReply reply) {
    replies.add(reply);
  }

  void log(LogLevel level, String line) {
    long count = lines.incrementAndGet();
    if (count <= MOST_LINES_PER_PHASE) {
      context.log(level, guard.mask(line));
    } else if (count == MOST_LINES_PER_PHASE + 1) {
      context.log(LogLevel.WARNING, "[further lines are left out until the script next waits]");
    }
  }

  void allowMoreLines() {
    lines.set(0);
  }

  /**
   * Ends the process as a time-out ends an operation's. Only a simulation waits a moment for that.
   */
  void close() {
    closed = true;
    if (simulated) {
      replies.add(LET_GO);
      try {
        thread.join(MILLIS_TO_GO);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
    thread.interrupt();
  }

  boolean isClosed() {
    return closed;
  }

  @Override
  public void stdout(String line) {
    log(LogLevel.INFO, line);
  }

  @Override
  public void stderr(String line) {
    log(LogLevel.WARNING, line);
  }

  @Override
  public CtxReply call(List<String> request) throws InterruptedException {
    if (closed && simulated) {
      return LET_GO;
    } else if (closed) {
      throw new InterruptedException();
    }
    try {
      if (request.size() != 2 || !(ValueJson.parse(request.get(1)) instanceof Value.Dict fields)) {
        return new CtxReply.Fail("a workflow has no ctx command");
      }
      events.add(new Call(new CtxArguments(fields)));
    } catch (IllegalArgumentException e) {
      return new CtxReply.Fail("the engine cannot read this call: " + e.getMessage());
    }
    return replies.take();
  }
}
