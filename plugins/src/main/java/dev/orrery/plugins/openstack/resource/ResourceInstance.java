package dev.orrery.plugins.openstack.resource;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.plugins.openstack.client.Account;
import dev.orrery.plugins.openstack.client.RequestJson;
import dev.orrery.plugins.openstack.client.ResourceScope;
import dev.orrery.plugins.openstack.client.ResourceType;
import dev.orrery.spi.plugin.InstanceHandle;
import dev.orrery.spi.plugin.Subject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A node instance, and what its runtime properties say about its resource. */
public record ResourceInstance(InstanceHandle instance) {
  /** Stored before the resource is asked for. Only an instance that has one may delete. */
  static final String MARKER = "orrery_marker";

  /** Stored with the marker, or when an external resource is found. */
  static final String SCOPE = "orrery_scope";

  /** A relationship's source and target, or else the one instance of the operation. */
  public static List<ResourceInstance> endsOf(Subject subject) {
    return subject instanceof Subject.OfRelationship both
        ? List.of(new ResourceInstance(both.source()), new ResourceInstance(both.target()))
        : List.of(new ResourceInstance(subject.runner()));
  }

  public InputMap properties() {
    return InputMap.propertiesOf(instance);
  }

  public Optional<Value> get(String name) {
    return instance.runtimeProperties().get(ValuePath.of(name)).filter(Value::truthy);
  }

  public Optional<String> text(String name) {
    return get(name).map(Value::display);
  }

  public List<String> texts(String name) {
    return only(name).texts(name);
  }

  private InputMap only(String name) {
    return new InputMap("", RequestJson.of(name, get(name).orElse(Value.none())));
  }

  public void set(String name, Value value) {
    instance.runtimeProperties().set(ValuePath.of(name), value);
  }

  public void set(String name, String text) {
    set(name, Value.of(text));
  }

  public void setAll(Value.Dict values) {
    values.entries().forEach(this::set);
  }

  public void remove(String name) {
    instance.runtimeProperties().remove(ValuePath.of(name));
  }

  public Optional<String> id() {
    return text("external_id").or(() -> text("id"));
  }

  /** For a resource that must exist by now. */
  public String requiredId() {
    return id().orElseThrow(
            () -> new BadInput(instance.id() + " has no resource yet: install it first"));
  }

  public boolean isOurs() {
    return get(MARKER).isPresent();
  }

  public Optional<ResourceScope> scope() {
    return get(SCOPE).orElse(Value.none()) instanceof Value.Dict fields
        ? Optional.of(new ResourceScope(fields))
        : Optional.empty();
  }

  void placeIn(ResourceScope scope) {
    set(SCOPE, scope.fields());
  }

  /** The kind of its resource, once that is recorded. */
  Optional<ResourceType> type() {
    return Stream.of(ResourceType.values()).filter(this::is).findFirst();
  }

  public boolean is(ResourceType type) {
    return text("external_type")
        .or(() -> text("type"))
        .filter(recorded -> recorded.replace("_", "").equals(type.singular().replace("_", "")))
        .isPresent();
  }

  /** The targets of its relationships, of any type, that are such resources, in declared order. */
  public List<ResourceInstance> related(ResourceType type) {
    Map<String, ResourceInstance> byId = new LinkedHashMap<>();
    instance.relationships().stream()
        .map(relationship -> new ResourceInstance(relationship.target()))
        .filter(target -> target.is(type))
        .forEach(target -> byId.putIfAbsent(target.requiredId(), target));
    return List.copyOf(byId.values());
  }

  public List<String> relatedIds(ResourceType type) {
    return related(type).stream().map(ResourceInstance::requiredId).toList();
  }

  /** The one related resource of a kind, if there is one. */
  public Optional<String> relatedId(ResourceType type) {
    List<String> ids = relatedIds(type);
    if (ids.size() > 1) {
      throw new BadInput(
          "%s has relationships to %d %ss, and can use only one"
              .formatted(instance.nodeId(), ids.size(), type.noun()));
    }
    return ids.stream().findFirst();
  }

  public Account account() {
    return Account.in(properties().map("openstack_config"))
        .under(Account.in(properties().map("client_config")))
        .under(accountAt("openstack_config"))
        .under(accountAt("client_config"));
  }

  private Account accountAt(String name) {
    return Account.in(only(name).map(name));
  }
}
