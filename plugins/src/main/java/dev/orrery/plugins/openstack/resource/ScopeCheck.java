package dev.orrery.plugins.openstack.resource;

import dev.orrery.plugins.openstack.client.Account;
import dev.orrery.plugins.openstack.client.CloudResource;
import dev.orrery.plugins.openstack.client.ResourceScope;
import dev.orrery.plugins.openstack.client.ResourceType;
import java.util.List;
import java.util.Optional;

/** Makes sure, before a task, that the account would find its resources if they exist. */
public record ScopeCheck(ResourceSpec spec) {
  /** Where each service names a resource's project. */
  private static final List<String> OWNER_FIELDS =
      List.of("project_id", "tenant_id", "owner", "os-vol-tenant-attr:tenant_id");

  /** The input by which an operator vouches for the account. */
  private static final String CONFIRM = "confirm_scope";

  private static final int MOST_NEIGHBOURS = 10;

  /** An instance that has a resource, or has asked for one. */
  private record Subject(ResourceInstance instance, ResourceType type) {}

  /** From the best to the worst. */
  private enum Visibility {
    /** The account is the one that the resource belongs to. */
    OWNED,
    /** The account sees it from outside, as an administrator's does. */
    VISIBLE,
    NONE
  }

  /** Records the account's scope on the instance, if the operation's input asks for that. */
  public void confirmIfAsked(ResourceType usual) throws InterruptedException {
    ResourceInstance self = spec.self();
    if (spec.inputs().isOn(CONFIRM) && (self.isOurs() || self.id().isPresent())) {
      self.placeIn(spec.cloud().scopeOf(self.type().orElse(usual)));
    }
  }

  /**
   * Checks the operation's instance, or both ends of its relationship.
   *
   * @param usual the kind of resource that the task is about
   * @throws OutOfScope if "not found" could not be believed
   */
  public void require(ResourceType usual) throws InterruptedException {
    List<ResourceInstance> ends = ResourceInstance.endsOf(spec.call().subject());
    Optional<Subject> unseen = Optional.empty();
    for (ResourceInstance end : ends) {
      if (end.scope().isEmpty() && (end.id().isEmpty() || end.type().isEmpty())) {
        continue;
      }
      Subject subject = new Subject(end, end.type().orElse(usual));
      Visibility visibility = visibilityOf(subject);
      if (visibility == Visibility.OWNED) {
        if (ends.size() == 1 && !matches(subject)) {
          end.placeIn(spec.cloud().scopeOf(subject.type()));
        }
        return;
      } else if (visibility == Visibility.NONE && unseen.isEmpty()) {
        unseen = Optional.of(subject);
      }
    }
    if (unseen.isPresent() && !isUnchanged(unseen.get())) {
      throw refusal(unseen.get());
    }
  }

  private boolean matches(Subject subject) throws InterruptedException {
    return subject.instance().scope().equals(Optional.of(spec.cloud().scopeOf(subject.type())));
  }

  private Visibility visibilityOf(Subject subject) throws InterruptedException {
    if (matches(subject)) {
      return Visibility.OWNED;
    }
    ResourceInstance instance = subject.instance();
    boolean isKeyPair = subject.type() == ResourceType.KEY_PAIRS;
    // A key pair is known by its name, which another user or region may have too.
    if (instance.id().isEmpty() || (isKeyPair && instance.scope().isPresent())) {
      return Visibility.NONE;
    }
    Optional<CloudResource> seen = spec.cloud().find(subject.type(), instance.requiredId());
    if (seen.isEmpty()) {
      return Visibility.NONE;
    } else if (isKeyPair) {
      String key = seen.get().text("public_key").strip();
      return instance.text("public_key").equals(Optional.of(key))
          ? Visibility.OWNED
          : Visibility.NONE;
    }
    String project = spec.cloud().projectId();
    List<String> owners =
        OWNER_FIELDS.stream().map(seen.get()::text).filter(id -> !id.isEmpty()).toList();
    return owners.isEmpty() || owners.contains(project) ? Visibility.OWNED : Visibility.VISIBLE;
  }

  /**
   * Release 0.1.0 recorded no scope. The account is still the same if the blueprint states it, or
   * if it owns another of the deployment's resources that was made with the same settings.
   */
  private boolean isUnchanged(Subject subject) throws InterruptedException {
    if (subject.instance().scope().isPresent()) {
      return false;
    }
    Account stated = subject.instance().account();
    if (spec.cloud().isPinnedBy(stated, subject.type())) {
      return true;
    }
    for (Subject neighbour : neighbours(subject, stated)) {
      if (visibilityOf(neighbour) == Visibility.OWNED) {
        return true;
      }
    }
    return false;
  }

  private List<Subject> neighbours(Subject subject, Account stated) {
    return spec.call().instancesOfType("cloudify.nodes.Root").stream()
        .filter(each -> !each.id().equals(subject.instance().instance().id()))
        .map(ResourceInstance::new)
        .filter(each -> each.isOurs() && each.account().equals(stated))
        .flatMap(each -> each.type().stream().map(type -> new Subject(each, type)))
        .filter(each -> each.type() != ResourceType.KEY_PAIRS)
        .filter(each -> each.type() != ResourceType.PROJECTS)
        .limit(MOST_NEIGHBOURS)
        .toList();
  }

  private OutOfScope refusal(Subject subject) throws InterruptedException {
    ResourceInstance instance = subject.instance();
    ResourceScope now = spec.cloud().scopeOf(subject.type());
    String what = subject.type().noun() + instance.id().map(id -> " " + id).orElse("");
    return new OutOfScope(
        "the %s of %s is not in %s, where this account looks, and %s. Use the account that made it. If this is that account and the %s is gone, say so with: executions start execute_operation -d %s -p node_instance_ids=[%2$s] -p operation=cloudify.interfaces.validation.creation -p 'operation_kwargs={%s: true}'"
            .formatted(
                what,
                instance.instance().id(),
                now,
                instance
                    .scope()
                    .map(was -> "it was recorded in " + was)
                    .orElse("Orrery 0.1.0 did not record where it is"),
                subject.type().noun(),
                spec.call().deploymentId(),
                CONFIRM));
  }
}
