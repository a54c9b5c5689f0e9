package dev.orrery.plugins.script;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.spi.plugin.InstanceHandle;
import dev.orrery.spi.plugin.Keepsakes;
import dev.orrery.spi.plugin.RelationshipHandle;
import dev.orrery.spi.plugin.RuntimeProperties;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** An instance in memory, which notes the paths that are written. */
public final class TestInstance implements InstanceHandle, RuntimeProperties {
  record Link(String type, List<String> typeHierarchy, Value.Dict properties, InstanceHandle target)
      implements RelationshipHandle {}

  final List<String> writes = new ArrayList<>();
  public Value.Dict properties = Value.Dict.EMPTY;
  public Value.Dict runtime = Value.Dict.EMPTY;
  Optional<InstanceHandle> host = Optional.empty();

  private final String node;
  private final List<RelationshipHandle> links = new ArrayList<>();

  public TestInstance(String node) {
    this.node = node;
  }

  public RelationshipHandle connectTo(TestInstance target) {
    Link link = new Link("uses", List.of("depends_on", "uses"), Value.Dict.EMPTY, target);
    links.add(link);
    return link;
  }

  @Override
  public String id() {
    return node + "_1";
  }

  @Override
  public int index() {
    return 1;
  }

  @Override
  public String nodeId() {
    return node;
  }

  @Override
  public String nodeType() {
    return "App";
  }

  @Override
  public List<String> typeHierarchy() {
    return List.of("Root", "App");
  }

  @Override
  public Value.Dict properties() {
    return properties;
  }

  @Override
  public RuntimeProperties runtimeProperties() {
    return this;
  }

  @Override
  public Optional<InstanceHandle> host() {
    return host;
  }

  @Override
  public List<RelationshipHandle> relationships() {
    return links;
  }

  @Override
  public Optional<Value> get(ValuePath path) {
    return path.find(runtime);
  }

  @Override
  public void set(ValuePath path, Value value) {
    runtime = path.set(runtime, value);
    writes.add("set " + path);
  }

  @Override
  public void remove(ValuePath path) {
    runtime = path.remove(runtime);
    writes.add("remove " + path);
  }

  @Override
  public Keepsakes keepsakes() {
    throw new UnsupportedOperationException("there is no engine here");
  }
}
