package dev.orrery.plugins.ctx;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.ctx.CtxMember.Group;
import dev.orrery.plugins.ctx.CtxMember.Sequence;
import dev.orrery.plugins.ctx.CtxMember.Writable;
import dev.orrery.plugins.input.HostAddresses;
import dev.orrery.spi.plugin.InstanceHandle;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.RelationshipHandle;
import dev.orrery.spi.plugin.Subject;
import java.util.List;
import java.util.function.Supplier;

/** The parts of {@code ctx} that describe nodes, instances and relationships. */
record TopologyMembers(Invocation invocation) {
  Group addTo(Group ctx) {
    Subject subject = invocation.subject();
    if (subject instanceof Subject.OfRelationship link) {
      String advice = "a relationship operation has 'source %1$s' and 'target %1$s', not '%1$s'";
      return ctx.text("type", () -> "relationship-instance")
          .with("source", () -> end(new Group("source"), link.source()))
          .with("target", () -> end(new Group("target"), link.target()))
          .with("node", refused(advice.formatted("node")))
          .with("instance", refused(advice.formatted("instance")));
    }
    String advice = "only a relationship operation has a '%s'; this one has 'node' and 'instance'";
    return end(ctx.text("type", () -> "node-instance"), subject.runner())
        .with("source", refused(advice.formatted("source")))
        .with("target", refused(advice.formatted("target")));
  }

  private static Supplier<CtxMember> refused(String advice) {
    return () -> {
      throw new CtxException(advice);
    };
  }

  private Group end(Group group, InstanceHandle instance) {
    return group.with("node", () -> node(instance)).with("instance", () -> instance(instance));
  }

  private CtxMember node(InstanceHandle instance) {
    return new Group("node")
        .text("id", instance::nodeId)
        .text("name", instance::nodeId)
        .text("type", instance::nodeType)
        .data("type_hierarchy", () -> texts(instance.typeHierarchy()))
        .data("number_of_instances", () -> Value.of(instanceCount(instance)))
        .data("properties", instance::properties);
  }

  private long instanceCount(InstanceHandle instance) {
    return invocation.instancesOfType(instance.nodeType()).stream()
        .filter(each -> each.nodeId().equals(instance.nodeId()))
        .count();
  }

  private CtxMember instance(InstanceHandle instance) {
    return new Group("instance")
        .text("id", instance::id)
        .data("index", () -> Value.of(instance.index()))
        .with(
            "runtime_properties",
            () -> new Writable(new ScriptProperties(instance.runtimeProperties())))
        .data("host_ip", () -> hostIp(instance))
        .with(
            "relationships",
            () -> new Sequence(instance.relationships().stream().map(this::relationship).toList()));
  }

  private CtxMember relationship(RelationshipHandle relationship) {
    return new Group("relationship")
        .text("type", relationship::type)
        .data("type_hierarchy", () -> texts(relationship.typeHierarchy()))
        .data("properties", relationship::properties)
        .with("target", () -> end(new Group("target"), relationship.target()));
  }

  private static Value hostIp(InstanceHandle instance) {
    InstanceHandle host =
        instance
            .host()
            .orElseThrow(() -> new CtxException(instance.id() + " is not contained in a host"));
    String missing = "the host %s has no runtime property or property 'ip'".formatted(host.id());
    return HostAddresses.of(host).orElseThrow(() -> new CtxException(missing));
  }

  private static Value texts(List<String> texts) {
    return new Value.Items(texts.stream().map(Value::of).toList());
  }
}
