package dev.orrery.plugins.workflow;

import dev.orrery.api.InstanceState;
import dev.orrery.api.OperationFailure;
import dev.orrery.api.Refusal;
import dev.orrery.api.Side;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.ctx.CtxArguments;
import dev.orrery.plugins.ctx.CtxException;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.SecretGuard;
import dev.orrery.spi.workflow.Segment;
import dev.orrery.spi.workflow.SegmentResult;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A graph of tasks. Each is the segment with its index.
 *
 * @param secrets those that the script has put into its texts, for operations to mask
 */
record TaskGraph(List<Task> tasks, Value secrets) implements ScriptWait {
  /** One step on an instance, or its whole lifecycle. A task with neither only passes order on. */
  record Task(
      String instanceId,
      Optional<Step> step,
      Optional<LifecycleWait> lifecycle,
      List<Integer> after,
      String words) {
    boolean isJoin() {
      return step.isEmpty() && lifecycle.isEmpty();
    }

    Value.Dict values() {
      Step it = step.orElse(null);
      return it instanceof Step.RunOperation run
          ? run.inputs()
          : it instanceof Step.SetProperties set ? set.values() : Value.Dict.EMPTY;
    }

    Task concealedBy(SecretGuard guard) {
      Value.Dict values = (Value.Dict) guard.conceal(values());
      return new Task(
          instanceId, step.map(it -> concealed(it, values, guard)), lifecycle, after, words);
    }

    private static Step concealed(Step step, Value.Dict values, SecretGuard guard) {
      if (step instanceof Step.RunOperation run) {
        return run.withInputs(values);
      } else if (step instanceof Step.SetProperties set) {
        return new Step.SetProperties(values, set.removed());
      }
      return step instanceof Step.Announce said
          ? new Step.Announce(guard.mask(said.message()))
          : step;
    }

    String line() {
      return words
          + JournaledWait.marks(values())
          + (after.isEmpty() ? "" : " after tasks " + after);
    }
  }

  static TaskGraph of(CtxArguments call) {
    return new TaskGraph(
        call.list("tasks").stream().map(each -> task(new CtxArguments((Value.Dict) each))).toList(),
        Value.none());
  }

  /** As they may be stored. */
  TaskGraph concealedBy(SecretGuard guard) {
    List<Task> concealed = tasks.stream().map(task -> task.concealedBy(guard)).toList();
    return new TaskGraph(
        concealed, guard.secretsWithin(Value.Items.of(tasks.stream().map(Task::values))));
  }

  private static Task task(CtxArguments fields) {
    List<Integer> after = fields.texts("after").stream().map(Integer::valueOf).toList();
    String kind = fields.text("do");
    if (kind.equals("nothing")) {
      return new Task("", Optional.empty(), Optional.empty(), after, "a join");
    }
    String id = fields.text("instance");
    if (kind.equals("install") || kind.equals("uninstall")) {
      LifecycleWait lifecycle = new LifecycleWait(kind, fields);
      return new Task(id, Optional.empty(), Optional.of(lifecycle), after, lifecycle.line(id));
    }
    Step step;
    String words;
    switch (kind) {
      case "set_state" -> {
        step = Step.set(state(fields.text("state")));
        words = "set_state(%s) on %s".formatted(fields.text("state"), id);
      }
      case "send_event" -> {
        // Its text decides nothing, and may well hold the time.
        step = new Step.Announce(fields.text("message"));
        words = "send_event on " + id;
      }
      case "set_properties" -> {
        step = new Step.SetProperties(fields.dict("values"), fields.texts("removed"));
        words = "new runtime properties on " + id;
      }
      default -> {
        Step.RunOperation operation = operation(fields);
        step = operation;
        words = operation.on(id).toString();
      }
    }
    return new Task(id, Optional.of(step), Optional.empty(), after, words);
  }

  private static Step.RunOperation operation(CtxArguments fields) {
    String name = fields.text("operation");
    return fields
        .optionalText("side")
        .map(
            side ->
                Step.run(
                    name,
                    new Link(fields.integer("relationship"), fields.text("target")),
                    side.equals("source") ? Side.SOURCE : Side.TARGET))
        .orElse(Step.run(name))
        .withInputs(fields.dict("kwargs"))
        .withOnFailure(fields.flag("retried") ? Step.OnFailure.RETRY : Step.OnFailure.STOP);
  }

  private static InstanceState state(String label) {
    try {
      return InstanceState.labelled(label);
    } catch (Refusal unknown) {
      throw new CtxException(String.valueOf(unknown.getMessage()));
    }
  }

  @Override
  public List<String> lines() {
    return tasks.stream().map(Task::line).toList();
  }

  @Override
  public Next.Phase plan(WorkflowContext context, Layout layout) {
    List<Segment> segments = new ArrayList<>();
    for (Task task : tasks) {
      if (task.step().orElse(null) instanceof Step.RunOperation operation) {
        operation.along().ifPresent(along -> ScriptWait.instance(layout, along.link().targetId()));
      }
      Optional<NodeInstance> instance =
          task.isJoin()
              ? Optional.empty()
              : Optional.of(ScriptWait.instance(layout, task.instanceId()));
      List<Step> steps =
          task.lifecycle()
              .map(lifecycle -> lifecycle.stepsOf(instance.orElseThrow(), context))
              .orElse(task.step().stream().toList());
      segments.add(new Segment(instance.map(NodeInstance::id), steps, task.after(), List.of()));
    }
    return Next.phase("tasks", new Schedule(segments))
        .remembering(secrets.truthy() ? Value.Dict.EMPTY.with("secrets", secrets) : Value.none());
  }

  /** For each task a value, an error, or nothing if it did not run. */
  @Override
  public Value answer(PhaseResult result, int phase, Layout before) {
    return Value.Items.of(
        IntStream.range(0, tasks.size())
            .mapToObj(index -> answer(tasks.get(index), result.segments().get(index), result)));
  }

  private static Value answer(Task task, SegmentResult result, PhaseResult phase) {
    if (result.failure().isPresent() && task.lifecycle().isPresent()) {
      OperationFailure failure =
          phase.failures().stream()
              .filter(it -> it.operation().instanceId().equals(task.instanceId()))
              .findFirst()
              .orElseThrow();
      return Value.Dict.EMPTY.with("error", LifecycleWait.errorOf(failure));
    }
    if (result.failure().isPresent()
        && task.step().orElse(null) instanceof Step.RunOperation operation) {
      String error = operation.on(task.instanceId()) + " failed: " + result.failure().get();
      return Value.Dict.EMPTY.with("error", Value.of(error));
    }
    return result.stepsDone() == 0
        ? Value.none()
        : Value.Dict.EMPTY.with("value", result.returned().getOrDefault(0, Value.none()));
  }
}
