package dev.orrery.plugins.workflow;

import dev.orrery.plugins.ctx.ResourceReader;
import dev.orrery.spi.workflow.Departure;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.ScriptHost;
import dev.orrery.spi.workflow.ScriptWorkflow;
import dev.orrery.spi.workflow.WorkflowContext;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A workflow that a Python script decides. Whenever the script must wait, what it has asked for
 * becomes a phase. Its process lives on between phases; without one, a new process is brought to
 * the same point with the journal's answers.
 */
public final class PythonWorkflow implements ScriptWorkflow {
  /**
   * What takes the place of real time.
   *
   * @param timeout the real time that one process may take
   */
  public record Simulated(ScriptHost host, Duration timeout) {}

  private final String name;
  private final WorkflowJob job;
  private final ResourceReader resources;
  private final Optional<Simulated> simulated;
  private final Map<String, ScriptRun> runs = new ConcurrentHashMap<>();

  public PythonWorkflow(String name, WorkflowJob job, ResourceReader resources) {
    this(name, job, resources, Optional.empty());
  }

  public PythonWorkflow(
      String name, WorkflowJob job, ResourceReader resources, Optional<Simulated> simulated) {
    this.simulated = simulated;
    this.name = name;
    this.job = job;
    this.resources = resources;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public void check(WorkflowContext context) {
    job.command().check(context);
  }

  @Override
  public boolean isPure() {
    return false;
  }

  @Override
  public Next next(WorkflowContext context) {
    // The engine does not journal what an interrupted workflow answers.
    Next unheard = Next.failure("the workflow was interrupted");
    if (Thread.interrupted()) {
      cancelled(context);
      return unheard;
    }
    try {
      return runFor(context).next(context);
    } catch (InterruptedException e) {
      cancelled(context);
      return unheard;
    }
  }

  @Override
  public Optional<Departure> replay(WorkflowContext context) {
    ScriptRun run = new ScriptRun(context, job, resources, simulated);
    try {
      return run.replay();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the replay was stopped");
    } finally {
      run.close();
    }
  }

  private ScriptRun runFor(WorkflowContext context) {
    ScriptRun run = runs.get(context.executionId());
    if (run == null || !run.canGoOn(context)) {
      release(context.executionId());
      run = new ScriptRun(context, job, resources, simulated);
      runs.put(context.executionId(), run);
    }
    return run;
  }

  @Override
  public void cancelled(WorkflowContext context) {
    ScriptRun run = runs.get(context.executionId());
    if (run != null) {
      run.cancel();
    }
  }

  @Override
  public void release(String executionId) {
    Optional.ofNullable(runs.remove(executionId)).ifPresent(ScriptRun::close);
  }
}
