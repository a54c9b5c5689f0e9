package dev.orrery.plugins.ctx;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.ctx.Member.Data;
import dev.orrery.plugins.ctx.Member.Group;
import dev.orrery.plugins.input.Addresses;
import dev.orrery.spi.plugin.InstanceHandle;
import dev.orrery.spi.plugin.RelationshipHandle;
import dev.orrery.spi.plugin.Subject;
import java.util.function.Supplier;

/** The parts of {@code ctx} that describe nodes, instances and relationships. */
final class Subjects {
  private Subjects() {}

  static Group addTo(Group ctx, Subject subject) {
    if (subject instanceof Subject.OfRelationship link) {
      String advice = "a relationship operation has 'source %1$s' and 'target %1$s', not '%1$s'";
      return ctx.with("type", () -> Member.of("relationship-instance"))
          .with("source", () -> end(new Group("source"), link.source()))
          .with("target", () -> end(new Group("target"), link.target()))
          .with("node", wrong(advice.formatted("node")))
          .with("instance", wrong(advice.formatted("instance")));
    }
    String advice = "only a relationship operation has a '%s'; this one has 'node' and 'instance'";
    return end(ctx.with("type", () -> Member.of("node-instance")), subject.runner())
        .with("source", wrong(advice.formatted("source")))
        .with("target", wrong(advice.formatted("target")));
  }

  private static Supplier<Member> wrong(String advice) {
    return () -> {
      throw new CtxException(advice);
    };
  }

  private static Group end(Group group, InstanceHandle instance) {
    return group.with("node", () -> node(instance)).with("instance", () -> instance(instance));
  }

  private static Member node(InstanceHandle instance) {
    return new Group("node")
        .with("id", () -> Member.of(instance.nodeId()))
        .with("name", () -> Member.of(instance.nodeId()))
        .with("type", () -> Member.of(instance.nodeType()))
        .with("type_hierarchy", () -> Member.of(instance.typeHierarchy()))
        .with("properties", () -> new Data(instance.properties()));
  }

  private static Member instance(InstanceHandle instance) {
    return new Group("instance")
        .with("id", () -> Member.of(instance.id()))
        .with("index", () -> new Data(Value.of(instance.index())))
        .with(
            "runtime_properties",
            () -> new Member.Writable(new ScriptProperties(instance.runtimeProperties())))
        .with("host_ip", () -> hostIp(instance))
        .with(
            "relationships",
            () ->
                new Member.Sequence(
                    instance.relationships().stream().map(Subjects::relationship).toList()));
  }

  private static Member relationship(RelationshipHandle relationship) {
    return new Group("relationship")
        .with("type", () -> Member.of(relationship.type()))
        .with("type_hierarchy", () -> Member.of(relationship.typeHierarchy()))
        .with("properties", () -> new Data(relationship.properties()))
        .with("target", () -> end(new Group("target"), relationship.target()));
  }

  private static Member hostIp(InstanceHandle instance) {
    InstanceHandle host =
        instance
            .host()
            .orElseThrow(() -> new CtxException(instance.id() + " is not contained in a host"));
    return new Data(
        Addresses.of(host)
            .orElseThrow(
                () ->
                    new CtxException(
                        "the host %s has no runtime property or property 'ip'"
                            .formatted(host.id()))));
  }
}
