package dev.orrery.plugins.tosca;

import dev.orrery.api.InstanceState;
import dev.orrery.api.Side;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.tosca.ToscaWorkflow;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.Activity;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.Call;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.CallOperation;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.Delegate;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.RelationshipEnd;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.SetState;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.spi.workflow.Lifecycles;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Segment;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Adds one activity of a step to a schedule. */
record ActivityScheduler(
    WorkflowContext context, Schedule.Builder schedule, Value.Dict parameters) {
  /** Gives the segments that it has added, which all wait for {@code after}. */
  List<Integer> add(Activity activity, List<NodeInstance> instances, List<Integer> after) {
    if (activity instanceof Delegate delegate) {
      return add(
          delegate.deploys()
              ? Lifecycles.install(context, instances)
              : Lifecycles.uninstall(context, instances, Step.OnFailure.RETRY));
    }
    List<Integer> added = new ArrayList<>();
    for (NodeInstance instance : instances) {
      List<Step> steps =
          activity instanceof SetState set
              ? List.of(stateStep(set.state()))
              : calls((CallOperation) activity, instance);
      if (!steps.isEmpty()) {
        added.add(schedule.add(instance.id(), steps));
      }
    }
    if (!after.isEmpty()) {
      added.forEach(segment -> schedule.order(after, segment));
    }
    return added;
  }

  /** An instance that fails keeps the state that it reached, so there is none for an error. */
  private static Step stateStep(String state) {
    return state.equals("error")
        ? new Step.Announce("the workflow says that it is in error")
        : Step.set(InstanceState.labelled(state));
  }

  private List<Step> calls(CallOperation activity, NodeInstance instance) {
    return activity.calls().stream()
        .filter(call -> call.node().equals(instance.nodeId()))
        .flatMap(call -> steps(call, instance))
        .toList();
  }

  private Stream<Step> steps(Call call, NodeInstance instance) {
    Value.Dict inputs = (Value.Dict) filledIn(call.inputs());
    if (call.end().isEmpty()) {
      return Stream.of(Step.run(call.operation()).withInputs(inputs));
    }
    RelationshipEnd end = call.end().get();
    Side side = end.isTarget() ? Side.TARGET : Side.SOURCE;
    return instance.links().stream()
        .filter(link -> link.relationship() == end.relationship())
        .map(link -> Step.run(call.operation(), link, side).withInputs(inputs));
  }

  /** With the workflow's inputs in the places that ask for them. */
  Value filledIn(Value value) {
    if (value instanceof Value.Items list) {
      return new Value.Items(list.values().stream().map(this::filledIn).toList());
    } else if (!(value instanceof Value.Dict map)) {
      return value;
    } else if (map.get("get_input").orElse(Value.none()) instanceof Value.Items path
        && path.values().indexOf(Value.of(ToscaWorkflow.PARAMETER)) == 0) {
      return new ValuePath(path.values().subList(1, path.values().size()))
          .find(parameters)
          .orElse(Value.none());
    } else {
      Map<String, Value> entries = new LinkedHashMap<>(map.entries());
      entries.replaceAll((name, entry) -> filledIn(entry));
      return new Value.Dict(entries);
    }
  }

  private List<Integer> add(Schedule other) {
    List<Segment> all = other.segments();
    Map<Integer, Integer> copies = new LinkedHashMap<>();
    for (int index = 0; index < all.size(); index++) {
      int own = index;
      all.get(index)
          .instanceId()
          .ifPresent(id -> copies.put(own, schedule.add(id, all.get(own).steps())));
    }
    copies.forEach(
        (index, copy) -> {
          for (int earlier : all.get(index).after()) {
            List<Integer> members = behind(earlier, all, copies).toList();
            if (!members.isEmpty()) {
              schedule.order(members, copy);
            }
          }
        });
    return List.copyOf(copies.values());
  }

  /** A segment's copy, or those of what a barrier waits for. */
  private static Stream<Integer> behind(
      int index, List<Segment> all, Map<Integer, Integer> copies) {
    return copies.containsKey(index)
        ? Stream.of(copies.get(index))
        : all.get(index).after().stream().flatMap(each -> behind(each, all, copies));
  }
}
