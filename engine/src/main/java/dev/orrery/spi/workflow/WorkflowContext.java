package dev.orrery.spi.workflow;

import dev.orrery.api.InstanceState;
import dev.orrery.api.LogLevel;
import dev.orrery.api.OperationRef;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.store.vault.SensitiveValueTracker;
import dev.orrery.engine.workflow.operate.FullOperationNames;
import dev.orrery.spi.plugin.BlueprintResources;
import dev.orrery.spi.rest.RestRequest;
import dev.orrery.spi.rest.RestResponse;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What a workflow decides by. Nothing runs while it is asked. */
public interface WorkflowContext extends BlueprintResources {
  String deploymentId();

  String executionId();

  /** The name under which the workflow was asked for. */
  String workflowId();

  /** The deployment's plan and instances, as the last phase left them. */
  Layout layout();

  /** The same as they were before one of the {@linkplain #earlier() earlier} phases. */
  Layout layoutBefore(int phase);

  /**
   * The same before other executions of this workflow changed it and then failed or were cancelled,
   * if theirs are the latest changes. It reads the deployment's whole history.
   */
  Optional<Layout> layoutBeforeUnfinishedRuns();

  InstanceState stateOf(String instanceId);

  Value.Dict runtimePropertiesOf(String instanceId);

  /** The same before one of the earlier phases. It reads the instance's whole history. */
  Value.Dict runtimePropertiesBefore(int phase, String instanceId);

  /** What workflows have noted about the instance with {@link Step.SetSystemProperties}. */
  Value.Dict systemPropertiesOf(String instanceId);

  /** Every declared parameter, given or default. */
  Value.Dict parameters();

  /**
   * The deployment's key. All that this context gives has its sensitive parts encrypted, and can be
   * handed to operations so.
   */
  Secrecy secrecy();

  /**
   * For a workflow that needs sensitive values in clear. What it derives from them must pass
   * through the same guard before it goes into a phase, a message or the log. The operations of a
   * phase mask all that is encrypted in its memo.
   */
  default SecretGuard newSecretGuard() {
    return new SensitiveValueTracker(secrecy());
  }

  /** The results of this execution's phases so far, oldest first. */
  List<PhaseResult> earlier();

  /**
   * An operation under its full name, as {@link PhaseResult#failures} has it. Compare those with
   * {@code inFull(step.on(id))}.
   */
  default OperationRef inFull(OperationRef operation) {
    return FullOperationNames.of(operation, layout());
  }

  /** An id that no instance has had, for a phase that adds an instance of this node or group. */
  String newInstanceId(String name);

  /** The deployments that this one's nodes made, such as its components. */
  List<String> children();

  /**
   * The deployments whose parent label leads to this one, in an order in which they can be
   * uninstalled. It leaves out those that one of them, or this one, made.
   */
  List<String> descendants();

  /** The blueprint that the deployment has now. */
  BlueprintVersion blueprint();

  /**
   * An uploaded blueprint as it is now. That can change, so keep the answer in a memo.
   *
   * @throws Refusal if there is none
   */
  BlueprintVersion uploaded(String blueprintId);

  /** A blueprint's plan, before inputs. */
  Plan planOf(BlueprintVersion blueprint);

  /**
   * Throws a {@link Refusal} if an operation of this schedule could not run in that layout. Every
   * phase is checked so; this is for one that is still far off.
   */
  void requireRunnable(Layout layout, Schedule schedule);

  /**
   * Calls Cloudify's REST API as the execution's user, with no server. It blocks. A workflow may be
   * asked the same question twice, so keep the answer in a memo.
   */
  default RestResponse rest(RestRequest request) {
    throw Refusal.unsupported("this engine has no REST API");
  }

  /**
   * What a built-in workflow does next, as a part of this one.
   *
   * @param parameters those that it does not declare, and those that are null, are left out
   * @param firstPhase where its phases begin among the {@linkplain #earlier() earlier} ones
   * @param phases the results of its phases so far, with the memos that it gave them
   * @throws Refusal if there is no such workflow, or it refuses
   */
  default Next nextOfBuiltIn(
      String name, Value.Dict parameters, int firstPhase, List<PhaseResult> phases) {
    throw Refusal.unsupported("this context has no built-in workflows");
  }

  /** How often the execution was resumed after a failure or a cancel. A crash does not count. */
  int resumes();

  /** The most retries of an operation that sets no limit of its own; -1 for no limit. */
  int maxRetries();

  /** The pause before a retry of an operation that sets none of its own. */
  Duration retryInterval();

  /**
   * Adds a line to the execution's log, from any thread. A workflow may be asked the same question
   * twice, so a message that must appear once is a {@link Step.Announce}.
   */
  void log(LogLevel level, String message);
}
