package dev.orrery.engine.workflow.scale;

import dev.orrery.api.InstanceState;
import dev.orrery.api.InvalidInput;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.Topologies;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Resize;
import dev.orrery.dsl.api.plan.TopologyChange;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.workflow.FailurePolicy;
import dev.orrery.engine.workflow.WorkflowParameters;
import dev.orrery.engine.workflow.lifecycle.StateLookup;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a scale was asked for, and what that means for a topology.
 *
 * @param entity the node or scaling group whose count changes
 * @param include the instances to remove first
 * @param exclude the instances to keep
 */
record ScaleRequest(
    String entity,
    int delta,
    List<String> include,
    List<String> exclude,
    FailurePolicy onFailure,
    boolean rollsBack,
    boolean abortsStarted) {
  private static final String ENTITY = "scalable_entity_name";

  /** The entity's name in the base types of 3.2 and 3.3. */
  private static final String NODE_ID = "node_id";

  private static final String DELTA = "delta";
  private static final String SCALE_COMPUTE = "scale_compute";
  private static final String INCLUDE = "include_instances";
  private static final String EXCLUDE = "exclude_instances";
  private static final String ROLLBACK = "rollback_if_failed";
  private static final String ABORT_STARTED = "abort_started";

  /** Beyond any count, and still safe to add to one. */
  private static final double FARTHEST = 1e9;

  static Map<String, Parameter> declared() {
    Map<String, Parameter> declared = new LinkedHashMap<>();
    declared.put(ENTITY, Parameter.of("string", Value.none()));
    declared.put(NODE_ID, Parameter.of("string", Value.none()));
    declared.put(DELTA, Parameter.of("integer", Value.of(1)));
    declared.put(SCALE_COMPUTE, WorkflowParameters.flag(false));
    declared.put(INCLUDE, Parameter.listOf("node_instance"));
    declared.put(EXCLUDE, Parameter.listOf("node_instance"));
    declared.put(WorkflowParameters.IGNORE_FAILURE, WorkflowParameters.flag(false));
    declared.put(ROLLBACK, WorkflowParameters.flag(true));
    declared.put(ABORT_STARTED, WorkflowParameters.flag(false));
    return declared;
  }

  /**
   * Reads the parameters.
   *
   * @throws Refusal if they name nothing to scale, or contradict each other
   */
  static ScaleRequest of(WorkflowContext context) {
    WorkflowParameters parameters = WorkflowParameters.of(context);
    Plan plan = context.layout().plan();
    String named = named(parameters, plan);
    String entity =
        Optional.ofNullable(plan.nodes().get(named))
            .filter(node -> parameters.isOn(SCALE_COMPUTE))
            .flatMap(Node::hostId)
            .orElse(named);
    if (!(context.parameters().get(DELTA).orElse(Value.none()) instanceof Value.Int delta)) {
      throw Refusal.invalid(DELTA + " must be an integer");
    }
    ScaleRequest request =
        new ScaleRequest(
            entity,
            (int) Math.max(-FARTHEST, Math.min(FARTHEST, delta.value().doubleValue())),
            List.copyOf(parameters.names(INCLUDE)),
            List.copyOf(parameters.names(EXCLUDE)),
            parameters.failurePolicy(),
            parameters.isOn(ROLLBACK),
            parameters.isOn(ABORT_STARTED));
    if (request.hasHints() && request.delta() > 0) {
      throw Refusal.invalid(
          "%s and %s choose what a scale in removes, and %s is %d"
              .formatted(INCLUDE, EXCLUDE, DELTA, request.delta()));
    }
    if (request.hasHints() && !entity.equals(named)) {
      throw Refusal.invalid(
          "instances cannot be included or excluded with %s; scale '%s' itself"
              .formatted(SCALE_COMPUTE, entity));
    }
    return request;
  }

  private static String named(WorkflowParameters parameters, Plan plan) {
    List<String> names =
        Stream.concat(parameters.text(ENTITY).stream(), parameters.text(NODE_ID).stream())
            .distinct()
            .toList();
    if (names.size() > 1) {
      throw Refusal.invalid("%s and %s name different things; give one".formatted(ENTITY, NODE_ID));
    }
    if (names.isEmpty() || plan.scalingOf(names.get(0)).isEmpty()) {
      String problem =
          names.isEmpty()
              ? ENTITY + " must name a node or a scaling group"
              : "no node or scaling group is named '%s'".formatted(names.get(0));
      List<String> choices =
          Stream.concat(plan.scalingGroups().keySet().stream(), plan.nodes().keySet().stream())
              .toList();
      throw Refusal.invalid(
          "%s (there are: %s)".formatted(problem, WorkflowParameters.listed(choices)));
    }
    return names.get(0);
  }

  private boolean hasHints() {
    return !include.isEmpty() || !exclude.isEmpty();
  }

  /** Refuses hints that name no instance of the entity, or one both to go and to stay. */
  void checkHints(Layout layout) {
    if (hasHints()) {
      checkHints(Topologies.holders(layout, entity));
    }
  }

  private void checkHints(Map<String, String> holders) {
    List<String> unknown =
        Stream.concat(include.stream(), exclude.stream())
            .filter(id -> !holders.containsKey(id))
            .toList();
    if (!unknown.isEmpty()) {
      throw Refusal.invalid(
          "'%s' has no instance %s (it has: %s)"
              .formatted(
                  entity,
                  WorkflowParameters.listed(unknown),
                  WorkflowParameters.listed(holders.keySet())));
    }
    Set<String> kept = heldBy(exclude, holders);
    List<String> torn = include.stream().map(holders::get).filter(kept::contains).toList();
    if (!torn.isEmpty()) {
      throw Refusal.invalid(
          WorkflowParameters.listed(torn) + " cannot be both included and excluded");
    }
  }

  private static Set<String> heldBy(List<String> ids, Map<String, String> holders) {
    return ids.stream().map(holders::get).collect(Collectors.toSet());
  }

  /** Refuses what {@link #change} would, and uses up no id. */
  void checkAgainst(Layout layout, StateLookup states) {
    AtomicInteger made = new AtomicInteger();
    if (delta != 0) {
      var unused = change(layout, states, name -> name + "#" + made.incrementAndGet());
    }
  }

  /**
   * What the scale adds or removes.
   *
   * @throws Refusal if the count would be out of bounds, or the hints cannot be followed
   */
  TopologyChange change(Layout layout, StateLookup states, UnaryOperator<String> newId) {
    TopologyChange change =
        removing(layout, delta < 0 ? firstToGo(layout, states) : List.of(), newId);
    if (delta > 0 && !change.removed().isEmpty()) {
      throw Refusal.conflict(
          "a custom workflow left '%s' with more instances than its count; scale in to remove them"
              .formatted(entity));
    }
    if (!exclude.isEmpty()
        && !Topologies.holders(new Layout(change.after()), entity).keySet().containsAll(exclude)) {
      throw Refusal.invalid(
          "%s keeps more instances of '%s' than the %d that are to stay"
              .formatted(EXCLUDE, entity, change.after().count(entity)));
    }
    return change;
  }

  /** Those that were included, then those that are not wholly started, newest first. */
  private List<String> firstToGo(Layout layout, StateLookup states) {
    Map<String, String> holders = Topologies.holders(layout, entity);
    checkHints(holders);
    Set<String> kept = heldBy(exclude, holders);
    List<String> unhealthy = new ArrayList<>();
    for (NodeInstance each : layout.instances()) {
      String holder = holders.get(each.id());
      if (holder != null
          && !kept.contains(holder)
          && states.of(each.id()) != InstanceState.STARTED) {
        unhealthy.add(each.id());
      }
    }
    Collections.reverse(unhealthy);
    return Stream.concat(include.stream(), unhealthy.stream()).toList();
  }

  /** The change in which these instances, or what holds them, are the first to go. */
  TopologyChange removing(Layout layout, List<String> first, UnaryOperator<String> newId) {
    Resize resize = new Resize(layout.topology().count(entity) + delta, first, exclude);
    return InvalidInput.requireValid(Topologies.resize(layout, Map.of(entity, resize), newId));
  }
}
