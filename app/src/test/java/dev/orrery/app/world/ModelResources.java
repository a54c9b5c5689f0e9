package dev.orrery.app.world;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.spi.plugin.InstanceHandle;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The world that operations act on. A {@code create} makes a resource from its inputs and records
 * the id. A {@code delete} removes the one that has the recorded id and the name in its inputs.
 */
final class ModelResources {
  static final ValuePath ID = ValuePath.of("resource");

  static final class Resource {
    final String id;
    final String deploymentId;
    final String instanceId;
    final String nodeId;
    final Optional<Resource> container;
    String name;

    /** What it was called before an update of which the engine may not have heard. */
    final Set<String> aliases = new HashSet<>();

    /** False while its {@code create} has not succeeded, so that another attempt takes it over. */
    boolean complete;

    boolean drifted;

    Resource(String id, Invocation call, Optional<Resource> container) {
      this.id = id;
      this.deploymentId = call.deploymentId();
      this.instanceId = call.subject().runner().id();
      this.nodeId = call.subject().runner().nodeId();
      this.container = container;
      this.name = nameIn(call);
    }

    /** Itself, and all that it is inside. */
    List<Resource> withContainers() {
      List<Resource> all = new ArrayList<>(List.of(this));
      container.ifPresent(outer -> all.addAll(outer.withContainers()));
      return all;
    }

    @Override
    public String toString() {
      return "%s '%s' of %s in %s".formatted(id, name, instanceId, deploymentId);
    }
  }

  private final Map<String, Resource> existing = new LinkedHashMap<>();
  private final Map<String, Integer> failuresToCome = new HashMap<>();
  private final Map<Resource, String> renamedFrom = new HashMap<>();
  private int made;

  // What has happened since the last call of begin().
  final List<Resource> created = new ArrayList<>();
  final List<Resource> destroyed = new ArrayList<>();
  final Set<String> foundUnwell = new HashSet<>();
  final Set<String> failedToDelete = new HashSet<>();

  /** After each operation that took an instance out of service, all that were out. */
  final List<Set<String>> outages = new ArrayList<>();

  private final Set<String> outOfService = new HashSet<>();
  final List<String> trace = new ArrayList<>();

  Collection<Resource> all() {
    return existing.values();
  }

  void begin() {
    List.of(created, destroyed, foundUnwell, failedToDelete, outages, outOfService)
        .forEach(Collection::clear);
    renamedFrom.clear();
    clearFaults();
  }

  void fail(String nodeId, String operation, int times) {
    failuresToCome.put(nodeId + "." + operation, times);
  }

  void clearFaults() {
    failuresToCome.clear();
  }

  /** A kill may have come between an operation's work and its answer. */
  void killed(Set<String> instancesStillCreating) {
    renamedFrom.forEach((resource, former) -> resource.aliases.add(former));
    all().forEach(each -> each.complete &= !instancesStillCreating.contains(each.instanceId));
  }

  Outcome run(Invocation call) {
    InstanceHandle instance = call.subject().runner();
    boolean fails =
        failuresToCome.merge(instance.nodeId() + "." + call.task(), -1, Integer::sum) >= 0;
    trace.add(
        "  %s.%s(%s)%s".formatted(instance.id(), call.task(), nameIn(call), fails ? " fails" : ""));
    Optional<Resource> own = resourceOf(instance);
    noteService(instance.id(), call.task(), fails);
    if (fails) {
      return failure(call);
    }
    switch (call.task()) {
      case "create" -> create(call).complete = true;
      case "delete" -> own.filter(each -> isNamed(each, nameIn(call))).ifPresent(this::destroy);
      case "update" -> own.ifPresent(each -> rename(each, nameIn(call)));
      case "check_drift" -> {
        // Like many real checks, it does not look at the name.
        boolean drifted = own.filter(each -> each.drifted).isPresent();
        if (drifted) {
          foundUnwell.add(instance.id());
        }
        return Outcome.done(Value.of(drifted));
      }
      default -> {}
    }
    return Outcome.done();
  }

  private void noteService(String instanceId, String task, boolean fails) {
    if (Set.of("stop", "delete", "update").contains(task) && outOfService.add(instanceId)) {
      outages.add(Set.copyOf(outOfService));
    }
    if (!fails && Set.of("create", "configure", "start", "update").contains(task)) {
      outOfService.remove(instanceId);
    } else if (Set.of("configure", "start").contains(task)) {
      outOfService.add(instanceId);
    }
  }

  private Outcome failure(Invocation call) {
    String instanceId = call.subject().runner().id();
    switch (call.task()) {
      case "create" -> {
        if (made % 2 == 0) {
          create(call);
        }
      }
      case "delete" -> failedToDelete.add(instanceId);
      case "check_status", "heal", "update" -> foundUnwell.add(instanceId);
      default -> {}
    }
    return Outcome.failed("a drawn failure");
  }

  private Resource create(Invocation call) {
    InstanceHandle instance = call.subject().runner();
    Optional<Resource> halfMade = resourceOf(instance).filter(each -> !each.complete);
    if (halfMade.isPresent()) {
      return halfMade.get();
    }
    Optional<Resource> container =
        instance.relationships().stream()
            .filter(link -> link.type().endsWith("contained_in"))
            .flatMap(link -> resourceOf(link.target()).stream())
            .findFirst();
    Resource resource = new Resource("r" + ++made, call, container);
    existing.put(resource.id, resource);
    created.add(resource);
    instance.runtimeProperties().set(ID, Value.of(resource.id));
    return resource;
  }

  private void rename(Resource resource, String name) {
    renamedFrom.putIfAbsent(resource, resource.name);
    resource.name = name;
    resource.drifted = false;
  }

  private void destroy(Resource resource) {
    List<Resource> gone =
        all().stream().filter(each -> each.withContainers().contains(resource)).toList();
    destroyed.addAll(gone);
    all().removeAll(gone);
  }

  private Optional<Resource> resourceOf(InstanceHandle instance) {
    return instance.runtimeProperties().get(ID).map(id -> existing.get(id.display()));
  }

  private static boolean isNamed(Resource resource, String name) {
    return resource.name.equals(name) || resource.aliases.contains(name);
  }

  private static String nameIn(Invocation call) {
    return call.inputs().get("name").orElseThrow().display();
  }
}
