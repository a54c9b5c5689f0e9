package dev.orrery.app.world;

import static dev.orrery.app.world.RandomOperator.ID;

import dev.orrery.api.Dependency;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.InstanceState;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.update.InstanceChange.Treatment;
import dev.orrery.api.update.Rollbacks;
import dev.orrery.api.update.UpdatePreview;
import dev.orrery.app.world.ModelResources.Resource;
import dev.orrery.app.world.RandomOperator.Turn;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.simulation.ResourceLedger;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What must hold of the world after each execution, whatever has failed. It adds to the shipped
 * {@link ResourceLedger} what needs a model of the operations, or an update's preview.
 */
final class WorldInvariants {
  private final ModelEngine engine;
  private final ModelResources world;
  private final Set<String> uninstalledOnPurpose = new HashSet<>();
  private Map<String, NodeInstanceInfo> before = Map.of();
  private Map<String, NodeInstanceInfo> now = Map.of();
  private boolean reinstallWasSkipped;
  private Layout layoutBefore;

  WorldInvariants(ModelEngine engine) {
    this.engine = engine;
    this.world = engine.world;
  }

  /** Reads the instances of every deployment anew, by id. */
  Map<String, NodeInstanceInfo> readInstances() {
    now = new LinkedHashMap<>();
    engine
        .deploymentIds()
        .forEach(id -> engine.instances(id).forEach(each -> now.put(each.id(), each)));
    return now;
  }

  /** Those of one deployment, as they were last read. */
  List<NodeInstanceInfo> instancesOf(String deploymentId) {
    return now.values().stream().filter(each -> each.deploymentId().equals(deploymentId)).toList();
  }

  void before() {
    before = now;
    layoutBefore = engine.layout(ID);
  }

  /** The instances must have been read since the execution ended. */
  Optional<String> after(Turn turn, ExecutionInfo ended) {
    boolean succeeded = ended.status() == ExecutionStatus.TERMINATED;
    if (turn.passes("ignore_failure")) {
      world
          .all()
          .removeIf(each -> world.failedToDelete.contains(each.instanceId) && isGivenUp(each));
    }
    if (turn.workflow().equals("update")) {
      reinstallWasSkipped = turn.passes("skip_reinstall") || (reinstallWasSkipped && !succeeded);
    }
    Optional<String> breach =
        Stream.of(
                engine.resourceProblems().stream(),
                destroyedUnannounced(turn),
                revived(turn),
                forgotten(),
                misreported(turn, succeeded),
                tooManyDown(turn),
                notRestored(ended))
            .flatMap(found -> found)
            .findFirst();
    if (turn.workflow().equals("uninstall") || turn.parameters().contains("'delta': -1")) {
      world.destroyed.forEach(each -> uninstalledOnPurpose.add(each.instanceId));
    }
    now.values().stream()
        .filter(each -> each.state().compareTo(InstanceState.STOPPING) < 0)
        .forEach(each -> uninstalledOnPurpose.remove(each.id()));
    if (Set.of("install", "reinstall").contains(turn.workflow())) {
      uninstalledOnPurpose.clear();
    }
    return breach;
  }

  /** Its id stays in the properties until a {@code create} records another. */
  private boolean isGivenUp(Resource resource) {
    NodeInstanceInfo instance = now.get(resource.instanceId);
    return !isRecorded(resource, instance)
        || (resource.complete && instance.state().compareTo(InstanceState.CREATED) < 0);
  }

  /** A child whose uninstall failed stays listed, if the user had that failure ignored. */
  Optional<String> afterLastUninstall() {
    return world.all().stream()
        .filter(each -> each.deploymentId.equals(ID))
        .map(each -> "forgotten: %s outlives the uninstall".formatted(each))
        .findFirst();
  }

  /** What a failed {@code create} left is no loss, and a resume removes it. */
  private Stream<String> destroyedUnannounced(Turn turn) {
    return world.destroyed.stream()
        .filter(
            each -> turn.preview().isPresent() && each.complete && !world.created.contains(each))
        .filter(each -> !(isChilds(each) ? mayGoFromChild(each, turn) : wasAnnounced(each, turn)))
        .map(each -> "destroyed unasked: %s by %s".formatted(each, turn.workflow()));
  }

  private static boolean isChilds(Resource resource) {
    return !resource.deploymentId.equals(ID);
  }

  private boolean wasFoundUnwell(Resource resource) {
    return resource.withContainers().stream()
        .anyMatch(each -> world.foundUnwell.contains(each.instanceId));
  }

  private boolean wasAnnounced(Resource resource, Turn turn) {
    UpdatePreview preview = turn.preview().orElseThrow();
    return takesDown(preview, resource.instanceId)
        || (wasFoundUnwell(resource) && warnsOf(preview, resource.nodeId));
  }

  /** The child's own update may reinstall what has changed or is unwell, and nothing else may. */
  private boolean mayGoFromChild(Resource resource, Turn turn) {
    UpdatePreview preview = turn.preview().orElseThrow();
    boolean componentGoes =
        before.values().stream()
            .anyMatch(each -> each.nodeId().equals("component") && takesDown(preview, each.id()));
    NodeInstanceInfo was = before.get(resource.instanceId);
    return componentGoes
        || (instancesOf(ID).stream().anyMatch(each -> each.nodeId().equals("component"))
            && now.containsKey(resource.instanceId)
            && (was.state() != InstanceState.STARTED || !turn.passes("skip_reinstall"))
            && warnsOf(preview, "component"));
  }

  private static boolean takesDown(UpdatePreview preview, String instanceId) {
    return preview.instances().stream()
        .anyMatch(
            each ->
                each.instance().equals(instanceId)
                    && Set.of(Treatment.REINSTALL, Treatment.UNINSTALL).contains(each.treatment()));
  }

  private static boolean warnsOf(UpdatePreview preview, String nodeId) {
    return preview.notes().stream()
        .anyMatch(note -> note.contains("reinstall") && note.contains(nodeId));
  }

  /**
   * Only a container with more of a node's instances than are allowed down may exceed the limit.
   */
  private Stream<String> tooManyDown(Turn turn) {
    if (turn.limit().isEmpty()) {
      return Stream.empty();
    }

    return layoutBefore.plan().nodes().keySet().stream()
        .filter(
            node ->
                turn.preview().stream()
                    .flatMap(it -> it.instances().stream())
                    .noneMatch(
                        it -> it.nodeId().equals(node) && it.treatment() == Treatment.UNINSTALL))
        .flatMap(
            node -> {
              List<NodeInstance> all = layoutBefore.instancesOf(node);
              int allowed = turn.limit().get().of(all.size());
              return world.outages.stream()
                  .map(
                      out ->
                          all.stream()
                              .filter(
                                  each ->
                                      out.contains(each.id())
                                          && before.get(each.id()).state() == InstanceState.STARTED)
                              .toList())
                  .filter(out -> out.size() > allowed && !shareAContainerThatWent(out, allowed))
                  .map(
                      out ->
                          "too many down: %s"
                              .formatted(out.stream().map(NodeInstance::id).toList()));
            });
  }

  private boolean shareAContainerThatWent(List<NodeInstance> instances, int allowed) {

    Set<String> outermost = new HashSet<>();
    for (NodeInstance each : instances) {
      outermost.add(
          Stream.iterate(
                  Optional.of(each),
                  Optional::isPresent,
                  inner -> inner.flatMap(layoutBefore::containerOf))
              .map(it -> it.orElseThrow().id())
              .reduce(each.id(), (inner, outer) -> mayHaveGone(outer) ? outer : inner));
    }
    return outermost.size() <= allowed && outermost.size() < instances.size();
  }

  /** Its contents go first, so a rollout may stop before it has touched the container itself. */
  private boolean mayHaveGone(String instanceId) {
    NodeInstanceInfo instance = now.get(instanceId);
    return instance == null
        || world.failedToDelete.contains(instanceId)
        || instance.state() != InstanceState.STARTED
        || instance.systemProperties().get("pending_turn").isPresent()
        || instance.systemProperties().get("pending_update").isPresent()
        || world.destroyed.stream().anyMatch(each -> each.instanceId.equals(instanceId));
  }

  private Stream<String> notRestored(ExecutionInfo ended) {
    if (!Rollbacks.wentBack(ended)) {
      return Stream.empty();
    }
    if (!engine.layout(ID).topology().equals(layoutBefore.topology())) {
      return Stream.of("not restored: the deployment has another topology than before the update");
    }
    return layoutBefore.instances().stream()
        .map(each -> before.get(each.id()))
        .filter(was -> was.state() == InstanceState.STARTED)
        .filter(
            was ->
                now.get(was.id()).state() != InstanceState.STARTED
                    || (was.nodeId().startsWith("n")
                        && wasUpToDate(was)
                        && !matches(now.get(was.id()), layoutBefore)))
        .map(was -> "not restored: %s after going back".formatted(was.id()));
  }

  private static boolean wasUpToDate(NodeInstanceInfo instance) {
    return instance.systemProperties().get("made_under").isEmpty()
        && instance.systemProperties().get("pending_update").isEmpty();
  }

  private Stream<String> revived(Turn turn) {
    return world.created.stream()
        .filter(
            each ->
                turn.workflow().equals("heal") && uninstalledOnPurpose.contains(each.instanceId))
        .map(each -> "revived: heal made %s, which was uninstalled on purpose".formatted(each));
  }

  private Stream<String> forgotten() {
    return world.all().stream()
        .filter(each -> !isRecorded(each, now.get(each.instanceId)))
        .map(each -> "forgotten: no live instance has %s".formatted(each));
  }

  private static boolean isRecorded(Resource resource, NodeInstanceInfo instance) {
    return instance != null
        && instance.state().isLive()
        && holds(instance, ModelResources.ID, resource.id);
  }

  private Stream<String> misreported(Turn turn, boolean succeeded) {
    if (!succeeded || !Set.of("install", "update").contains(turn.workflow())) {
      return Stream.empty();
    }
    Layout layout = engine.layout(ID);
    return instancesOf(ID).stream()
        .filter(each -> turn.workflow().equals("install") || each.state() == InstanceState.STARTED)
        .filter(each -> each.state() != InstanceState.STARTED || !matches(each, layout))
        .map(
            each ->
                "misreported: %s succeeded, and %s does not match"
                    .formatted(turn.workflow(), each.id()));
  }

  private boolean matches(NodeInstanceInfo instance, Layout layout) {
    Value.Dict inputs = layout.topology().inputs();
    String site = inputs.get("site").orElseThrow().display();
    return switch (instance.nodeId()) {
      case "proxy" ->
          reinstallWasSkipped
              || (holds(instance, ValuePath.of("capabilities", "colour"), site)
                  && engine.await(orrery -> orrery.deployments().dependencies()).stream()
                      .filter(each -> each.kind() == Dependency.Kind.PROXY)
                      .map(Dependency::producerId)
                      .toList()
                      .equals(List.of(site)));
      case "component" ->
          reinstallWasSkipped
              || (holds(instance, ValuePath.of("deployment", "id"), "child-" + site)
                  && engine.instances("child-" + site).stream()
                      .allMatch(inner -> hasResource(inner, inputs.get("a").orElseThrow())));
      default ->
          hasResource(
              instance,
              layout
                  .plan()
                  .nodes()
                  .get(instance.nodeId())
                  .operations()
                  .get("cloudify.interfaces.lifecycle.create")
                  .inputs()
                  .get("name")
                  .asWritten());
    };
  }

  private boolean hasResource(NodeInstanceInfo instance, Value name) {
    return world.all().stream()
        .anyMatch(
            each ->
                isRecorded(each, instance)
                    && each.complete
                    && (reinstallWasSkipped || each.name.equals(name.display())));
  }

  private static boolean holds(NodeInstanceInfo instance, ValuePath path, String text) {
    return path.find(instance.runtimeProperties()).equals(Optional.of(Value.of(text)));
  }
}
