package dev.orrery.plugins.ctx;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.ctx.CtxMember.Data;
import dev.orrery.plugins.ctx.CtxMember.Group;
import dev.orrery.plugins.input.HostAddresses;
import dev.orrery.spi.plugin.InstanceHandle;
import dev.orrery.spi.plugin.RelationshipHandle;
import dev.orrery.spi.plugin.Subject;
import java.util.function.Supplier;

/** The parts of {@code ctx} that describe nodes, instances and relationships. */
final class TopologyMembers {
  private TopologyMembers() {}

  static Group addTo(Group ctx, Subject subject) {
    if (subject instanceof Subject.OfRelationship link) {
      String advice = "a relationship operation has 'source %1$s' and 'target %1$s', not '%1$s'";
      return ctx.with("type", () -> CtxMember.of("relationship-instance"))
          .with("source", () -> end(new Group("source"), link.source()))
          .with("target", () -> end(new Group("target"), link.target()))
          .with("node", wrong(advice.formatted("node")))
          .with("instance", wrong(advice.formatted("instance")));
    }
    String advice = "only a relationship operation has a '%s'; this one has 'node' and 'instance'";
    return end(ctx.with("type", () -> CtxMember.of("node-instance")), subject.runner())
        .with("source", wrong(advice.formatted("source")))
        .with("target", wrong(advice.formatted("target")));
  }

  private static Supplier<CtxMember> wrong(String advice) {
    return () -> {
      throw new CtxException(advice);
    };
  }

  private static Group end(Group group, InstanceHandle instance) {
    return group.with("node", () -> node(instance)).with("instance", () -> instance(instance));
  }

  private static CtxMember node(InstanceHandle instance) {
    return new Group("node")
        .with("id", () -> CtxMember.of(instance.nodeId()))
        .with("name", () -> CtxMember.of(instance.nodeId()))
        .with("type", () -> CtxMember.of(instance.nodeType()))
        .with("type_hierarchy", () -> CtxMember.of(instance.typeHierarchy()))
        .with("properties", () -> new Data(instance.properties()));
  }

  private static CtxMember instance(InstanceHandle instance) {
    return new Group("instance")
        .with("id", () -> CtxMember.of(instance.id()))
        .with("index", () -> new Data(Value.of(instance.index())))
        .with(
            "runtime_properties",
            () -> new CtxMember.Writable(new ScriptProperties(instance.runtimeProperties())))
        .with("host_ip", () -> hostIp(instance))
        .with(
            "relationships",
            () ->
                new CtxMember.Sequence(
                    instance.relationships().stream().map(TopologyMembers::relationship).toList()));
  }

  private static CtxMember relationship(RelationshipHandle relationship) {
    return new Group("relationship")
        .with("type", () -> CtxMember.of(relationship.type()))
        .with("type_hierarchy", () -> CtxMember.of(relationship.typeHierarchy()))
        .with("properties", () -> new Data(relationship.properties()))
        .with("target", () -> end(new Group("target"), relationship.target()));
  }

  private static CtxMember hostIp(InstanceHandle instance) {
    InstanceHandle host =
        instance
            .host()
            .orElseThrow(() -> new CtxException(instance.id() + " is not contained in a host"));
    return new Data(
        HostAddresses.of(host)
            .orElseThrow(
                () ->
                    new CtxException(
                        "the host %s has no runtime property or property 'ip'"
                            .formatted(host.id()))));
  }
}
