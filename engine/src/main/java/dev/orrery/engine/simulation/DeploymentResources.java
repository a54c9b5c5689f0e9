package dev.orrery.engine.simulation;

import dev.orrery.api.Digest;
import dev.orrery.api.InstanceState;
import dev.orrery.api.OperationRef;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.instance.state.AttemptId;
import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.read.replay.Baseline;
import dev.orrery.engine.read.replay.HistoryStart;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.content.PlanRevision;
import dev.orrery.engine.workflow.lifecycle.StepCollector;
import dev.orrery.engine.workflow.lifecycle.UninstallSteps;
import dev.orrery.spi.storage.Blobs;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.pcollections.HashTreePSet;
import org.pcollections.PSet;

/** One deployment's part of a {@link ResourceLedger}. Each instance has at most one resource. */
final class DeploymentResources {
  private static final String CREATE = StepCollector.LIFECYCLE + "create";
  private static final String START = StepCollector.LIFECYCLE + "start";
  private static final String STOP = StepCollector.LIFECYCLE + "stop";
  private static final String DELETE = UninstallSteps.DELETE;

  /** How a resource came to be. */
  private enum Origin {
    /** Its {@code create} has begun and has not succeeded. The next takes over what that left. */
    HALF_CREATED,
    CREATED,
    /** Its instance was started with no {@code create}. */
    STARTED
  }

  /**
   * What an instance has in the world.
   *
   * @param removal the operation that must run before the instance may go
   */
  private record Resource(Origin origin, Optional<String> removal) {}

  private Deployment deployment = Deployment.NONE;
  private Optional<Layout> layout = Optional.empty();
  private Optional<DeletionGrounds> grounds = Optional.empty();
  private final Map<String, Instance> instances = new HashMap<>();
  private final Map<AttemptId, OperationRef> running = new HashMap<>();
  private final Map<String, Resource> resources = new TreeMap<>();

  /** By container, the instances whose resources were made inside it, at any depth. */
  private final Map<String, PSet<String>> contents = new HashMap<>();

  /** By instance, the one whose {@code delete} took its resource. */
  private final Map<String, String> destroyed = new TreeMap<>();

  private DeploymentResources() {}

  /** Of the time before an archive, only the states are known. */
  DeploymentResources(HistoryStart start, Blobs blobs) {
    Baseline baseline = start.baseline();
    baseline.instances().forEach((id, each) -> instances.put(id, each.state()));
    follow(baseline.deployment(), blobs, problem -> {});
    for (NodeInstance each : layout.map(Layout::instances).orElse(List.of())) {
      InstanceState state = stateOf(each.id());
      if (state.isLive() && state != InstanceState.INITIALIZING && maps(each.id(), CREATE)) {
        make(
            each.id(),
            baseline.created().contains(each.id()) ? Origin.CREATED : Origin.HALF_CREATED);
      }
      if (state == InstanceState.STARTED) {
        started(each.id());
      }
      PlanRevision.madeUnder(state, start.instance(each.id()).state().systemProperties())
          .ifPresent(
              then -> keepRemovalIf(each.id(), new ContentStore(blobs).layout(then.topology())));
    }
  }

  DeploymentResources copy() {
    DeploymentResources copy = new DeploymentResources();
    copy.deployment = deployment;
    copy.layout = layout;
    copy.grounds = grounds;
    copy.instances.putAll(instances);
    copy.running.putAll(running);
    copy.resources.putAll(resources);
    copy.contents.putAll(contents);
    copy.destroyed.putAll(destroyed);
    return copy;
  }

  /** Takes an event, and gives the instances whose finished resources it has destroyed. */
  List<String> apply(JournalEntry entry, Blobs blobs, Consumer<String> problems) {
    if (entry instanceof JournalEntry.OfDeployment own) {
      follow(own.event().evolve(deployment), blobs, problems);
      return List.of();
    }
    var own = (JournalEntry.OfInstance) entry;
    String id = own.instanceId();
    InstanceEvent event = own.event();
    instances.put(id, event.evolve(instances.getOrDefault(id, Instance.NEW)));
    if (event instanceof InstanceEvent.StateChanged changed) {
      entered(id, changed.state());
    } else if (event instanceof InstanceEvent.OperationStarted begun
        && begun.operation().relationship().isEmpty()) {
      running.put(begun.attempt(), begun.operation());
      began(id, begun.operation().name(), problems);
    } else if (event instanceof InstanceEvent.Ending ending) {
      OperationRef operation = running.remove(ending.attempt());
      return operation == null ? List.of() : ended(operation, ending);
    }
    return List.of();
  }

  private void follow(Deployment next, Blobs blobs, Consumer<String> problems) {
    Deployment before = deployment;
    deployment = next;
    Optional<Digest> topology = topologyOf(next);
    if (!topology.equals(topologyOf(before))) {
      layout = topology.map(new ContentStore(blobs)::layout);
      for (String id : List.copyOf(resources.keySet())) {
        if (find(id).isEmpty()) {
          forget(id, "was removed from the deployment", problems);
        } else {
          keepRemovalIf(id, layout.orElseThrow());
        }
      }
    }
    next.unfinished()
        .filter(now -> before.unfinished().filter(was -> was.id().equals(now.id())).isEmpty())
        .ifPresent(now -> grounds = Optional.of(groundsOf(now, blobs)));
  }

  private static Optional<Digest> topologyOf(Deployment deployment) {
    return deployment.exists() ? Optional.of(deployment.topology()) : Optional.empty();
  }

  private DeletionGrounds groundsOf(Execution execution, Blobs blobs) {
    Layout before =
        layout
            .filter(any -> execution.topology().equals(deployment.topology()))
            .orElseGet(() -> new ContentStore(blobs).layout(execution.topology()));
    return DeletionGrounds.of(execution.spec(), before, instances);
  }

  private void entered(String id, InstanceState state) {
    if (state == InstanceState.STARTED) {
      started(id);
    } else if (!state.isLive()) {
      destroyed.remove(id);
      resources.computeIfPresent(id, (any, own) -> own.removal().isPresent() ? own : null);
    }
  }

  private void started(String id) {
    Resource own = resources.get(id);
    Optional<String> removal = Stream.of(DELETE, STOP).filter(it -> maps(id, it)).findFirst();
    if (own == null && removal.isPresent() && !destroyed.containsKey(id)) {
      put(id, new Resource(Origin.STARTED, removal));
    } else if (own != null && own.removal().isEmpty() && !maps(id, DELETE)) {
      put(id, new Resource(own.origin(), removal));
    }
  }

  private void began(String id, String operation, Consumer<String> problems) {
    Resource own = resources.get(id);
    if (operation.equals(CREATE) && own != null && own.origin() == Origin.CREATED) {
      problems.accept(
          "created twice: create ran on %s, whose resource exists and was not deleted"
              .formatted(id));
    } else if (operation.equals(CREATE) && stateOf(id).isLive()) {
      make(id, Origin.HALF_CREATED);
    } else if (operation.equals(STOP) && own != null && own.removal().equals(Optional.of(STOP))) {
      resources.put(id, new Resource(own.origin(), Optional.empty()));
    }
  }

  private List<String> ended(OperationRef operation, InstanceEvent.Ending ending) {
    String id = operation.instanceId();
    String name = operation.name();
    if (ending instanceof InstanceEvent.OperationFailed failed) {
      grounds = grounds.map(before -> before.afterFailureOf(operation));
      if (failed.ignored() && name.equals(DELETE)) {
        resources.remove(id); // Whoever has that failure ignored gives the resource up.
      }
    } else if (ending instanceof InstanceEvent.OperationSucceeded) {
      if (name.equals(CREATE)) {
        make(id, Origin.CREATED);
      } else if (name.equals(START) && !maps(id, CREATE)) {
        destroyed.remove(id);
        started(id);
      } else if (name.equals(START) && resources.containsKey(id)) {
        started(id); // After a stop that set no state, it must be stopped again.
      } else if (name.equals(DELETE)) {
        return destroy(id);
      }
    }
    return List.of();
  }

  private void make(String id, Origin origin) {
    if (origin == Origin.CREATED) {
      destroyed.remove(id);
    }
    put(id, new Resource(origin, Optional.of(DELETE).filter(it -> maps(id, it))));
  }

  private void put(String id, Resource resource) {
    resources.put(id, resource);
    withContainers(id).stream()
        .skip(1)
        .forEach(outer -> contents.merge(outer, HashTreePSet.singleton(id), PSet::plusAll));
  }

  private List<String> destroy(String id) {
    Set<String> going = new TreeSet<>(contents.getOrDefault(id, HashTreePSet.empty()));
    contents.remove(id);
    going.add(id);
    List<String> finished = new ArrayList<>();
    for (String each : going) {
      Resource gone = resources.remove(each);
      if (gone != null && gone.origin() != Origin.HALF_CREATED) {
        finished.add(each);
        if (!each.equals(id) || !grounds().keepsStates()) {
          destroyed.put(each, id);
        }
      }
    }
    return finished;
  }

  /** No workflow can be blamed for leaving out an operation that a plan does not map. */
  private void keepRemovalIf(String id, Layout plan) {
    resources.computeIfPresent(
        id,
        (any, own) -> new Resource(own.origin(), own.removal().filter(it -> maps(plan, id, it))));
  }

  private void forget(String id, String how, Consumer<String> problems) {
    Optional.ofNullable(resources.remove(id))
        .flatMap(Resource::removal)
        .map(name -> new OperationRef(id, name, Optional.empty()).shortName())
        .map(
            name -> "forgotten: %s %s, and no %s has removed its resource".formatted(id, how, name))
        .ifPresent(problems);
  }

  /** Tells of each state that is untrue of its resource, once. */
  void reconcile(Consumer<String> problems) {
    for (String id : List.copyOf(resources.keySet())) {
      if (!stateOf(id).isLive()) {
        forget(id, "is " + stateOf(id).label(), problems);
      }
    }
    destroyed.forEach(
        (id, by) -> {
          if (EnumSet.range(InstanceState.CREATED, InstanceState.STARTED).contains(stateOf(id))
              && find(id).isPresent()) {
            problems.accept(
                "destroyed unasked: %s is %s, and its resource %s"
                    .formatted(
                        id,
                        stateOf(id).label(),
                        by.equals(id) ? "was deleted" : "went with its container " + by));
          }
        });
    destroyed.clear();
  }

  /** Those of the latest execution. */
  DeletionGrounds grounds() {
    return grounds.orElseThrow();
  }

  boolean isRunning(String executionId) {
    return deployment.unfinished().filter(each -> each.id().equals(executionId)).isPresent();
  }

  /** The instances that stand for another deployment here. */
  Stream<String> holdersOf(DeploymentResources child) {
    return deployment.subscriptions().stream()
        .filter(each -> each.producerId().equals(child.deployment.id()))
        .flatMap(each -> each.holders().stream().limit(1));
  }

  /** The instance, and then all that it is inside. */
  List<String> withContainers(String id) {
    List<String> all = new ArrayList<>(List.of(id));
    find(id)
        .flatMap(each -> layout.orElseThrow().containerOf(each))
        .ifPresent(outer -> all.addAll(withContainers(outer.id())));
    return all;
  }

  private Optional<NodeInstance> find(String id) {
    return layout.flatMap(all -> all.find(id));
  }

  private boolean maps(String id, String operation) {
    return layout.filter(all -> maps(all, id, operation)).isPresent();
  }

  private static boolean maps(Layout layout, String id, String operation) {
    return layout
        .find(id)
        .filter(it -> layout.nodeOf(it).operations().containsKey(operation))
        .isPresent();
  }

  private InstanceState stateOf(String id) {
    return instances.getOrDefault(id, Instance.NEW).state();
  }
}
