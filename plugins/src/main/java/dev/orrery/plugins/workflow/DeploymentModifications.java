package dev.orrery.plugins.workflow;

import dev.orrery.api.InstanceState;
import dev.orrery.api.InvalidInput;
import dev.orrery.dsl.api.Compilation;
import dev.orrery.dsl.api.Topologies;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Resize;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.plan.TopologyChange;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.ctx.CtxArguments;
import dev.orrery.plugins.ctx.CtxException;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A script's changes to the counts of instances, one at a time. */
final class DeploymentModifications {
  private static final String DELETE = "cloudify.interfaces.lifecycle.delete";
  private static final String COUNT = "instances";
  private static final String FIRST = "removed_ids_include_hint";
  private static final String LAST = "removed_ids_exclude_hint";

  /** A modification, known by the phase that started it. */
  private record Open(int phase, TopologyChange change) {}

  private @Nullable Open open;

  /** The instances whose {@code delete} the script has run itself. They may be in any state. */
  private final Set<String> deletedByHand = new HashSet<>();

  TaskGraph noting(TaskGraph tasks) {
    for (TaskGraph.Task task : tasks.tasks()) {
      if (task.step().orElse(null) instanceof Step.RunOperation run && run.name().equals(DELETE)) {
        deletedByHand.add(task.instanceId());
      }
    }
    return tasks;
  }

  ScriptWait start(Value.Dict counts) {
    if (open != null) {
      throw new CtxException("the last modification must first be finished or rolled back");
    }
    Map<String, Resize> resizes = new LinkedHashMap<>();
    counts.entries().keySet().forEach(name -> resizes.put(name, resize(counts, name)));
    return new Start(resizes);
  }

  /** A {@code finish} or a {@code rollback}. */
  ScriptWait close(String action, int modification) {
    if (open == null || open.phase() != modification) {
      throw new CtxException("this modification was finished or rolled back already");
    }
    TopologyChange change = open.change();
    return action.equals("finish")
        ? new Close(action, change.after(), change.removed())
        : new Close(action, change.before(), change.added());
  }

  private static Resize resize(Value.Dict counts, String name) {
    CtxArguments fields = new CtxArguments(new CtxArguments(counts).dict(name));
    for (String key : fields.values().entries().keySet()) {
      if (!List.of(COUNT, FIRST, LAST).contains(key)) {
        throw new CtxException(
            "a modification has no '%s' (it has: %s, %s, %s)".formatted(key, COUNT, FIRST, LAST));
      }
    }
    return new Resize(fields.integer(COUNT), fields.texts(FIRST), fields.texts(LAST));
  }

  private static Value idsOf(List<NodeInstance> instances) {
    return Value.Items.texts(instances.stream().map(NodeInstance::id));
  }

  /** Its memo holds the new ids, from which the same change can be made again. */
  private final class Start implements ScriptWait {
    private final Map<String, Resize> resizes;

    Start(Map<String, Resize> resizes) {
      this.resizes = resizes;
    }

    @Override
    public List<String> lines() {
      StringJoiner line = new StringJoiner(", ", "a modification to ", "");
      resizes.forEach(
          (name, resize) ->
              line.add(
                  "%d of %s%s%s"
                      .formatted(
                          resize.count(),
                          name,
                          resize.removeFirst().isEmpty() ? "" : " less " + resize.removeFirst(),
                          resize.removeLast().isEmpty() ? "" : " with " + resize.removeLast())));
      return List.of(line.toString());
    }

    @Override
    public Next.Phase plan(WorkflowContext context, Layout layout) {
      List<String> ids = new ArrayList<>();
      TopologyChange change =
          change(
              layout,
              name -> {
                ids.add(context.newInstanceId(name));
                return ids.get(ids.size() - 1);
              });
      return Next.phase("start modification", Schedule.builder().build())
          .changingTo(change.removed().isEmpty() ? change.after() : change.meanwhile())
          .remembering(Value.Dict.EMPTY.with("ids", Value.Items.texts(ids.stream())));
    }

    @Override
    public Value answer(PhaseResult result, int phase, Layout before) {
      Iterator<String> ids = WaitHistory.notesIn(result).texts("ids").iterator();
      TopologyChange change = change(before, name -> ids.next());
      open = new Open(phase, change);
      return Value.Dict.EMPTY
          .with("added", idsOf(change.added()))
          .with("removed", idsOf(change.removed()));
    }

    @Override
    public boolean changesInstances() {
      return true;
    }

    private TopologyChange change(Layout layout, UnaryOperator<String> newId) {
      Compilation<TopologyChange> resized = Topologies.resize(layout, resizes, newId);
      return resized
          .result()
          .orElseThrow(
              () ->
                  new CtxException(
                      String.valueOf(new InvalidInput(resized.diagnostics()).getMessage())));
    }
  }

  private final class Close implements ScriptWait {
    private final String action;
    private final Topology topology;
    private final List<NodeInstance> dropped;

    Close(String action, Topology topology, List<NodeInstance> dropped) {
      this.action = action;
      this.topology = topology;
      this.dropped = dropped;
    }

    @Override
    public List<String> lines() {
      return List.of("the modification's " + action);
    }

    @Override
    public Next.Phase plan(WorkflowContext context, Layout layout) {
      for (NodeInstance instance : dropped) {
        InstanceState state = context.stateOf(instance.id());
        if (state.isLive()
            && layout.nodeOf(instance).operations().containsKey(DELETE)
            && !deletedByHand.contains(instance.id())) {
          throw new CtxException(
              "the modification's %s would forget %s, which is %s: uninstall it first, or set its state to deleted"
                  .formatted(action, instance.id(), state.label()));
        }
      }
      return Next.phase(action + " modification", Schedule.builder().build()).changingTo(topology);
    }

    @Override
    public Value answer(PhaseResult result, int phase, Layout before) {
      open = null;
      return Value.none();
    }

    @Override
    public boolean changesInstances() {
      return true;
    }
  }
}
