package dev.orrery.dsl.api;

import static dev.orrery.dsl.api.TestBlueprints.node;
import static dev.orrery.dsl.api.TestBlueprints.scaled;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.dsl.api.plan.GroupInstance;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.NodeInstance;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExpansionTest {
  @TempDir Path folder;

  private Layout expand(String... parts) {
    return new Layout(
        TestBlueprints.topology(folder, "node_templates:\n" + String.join("", parts)));
  }

  private static List<String> targets(Layout layout, String id) {
    return layout.instance(id).links().stream().map(Link::targetId).toList();
  }

  @Test
  void countsArePerContainerAndTheHostIsTheOutermostOne() {
    Layout layout =
        expand(
            node("db", "Root", 3, "contained_in box"),
            node("box", "Container", 1, "contained_in vm"),
            node("vm", "Compute", 2));

    assertThat(layout.instancesOf("db"))
        .extracting(NodeInstance::index)
        .containsExactly(1, 2, 3, 4, 5, 6);
    assertThat(layout.instance("db_4").hostId()).contains("vm_2");
    assertThat(layout.containerOf(layout.instance("db_4"))).contains(layout.instance("box_2"));
    assertThat(layout.nodeOf(layout.instance("db_4")).hostId()).contains("box");
  }

  @Test
  void linksFollowTheDeclaredOrderAndTheConnectionType() {
    Layout layout =
        expand(
            node("db", "Root", 2),
            node("vm", "Compute", 1),
            node(
                "web",
                "Root",
                2,
                "connected_to db",
                "contained_in vm",
                "depends_on db all_to_one"));

    NodeInstance web = layout.instance("web_2");
    assertThat(web.links())
        .containsExactly(
            new Link(0, "db_1"), new Link(0, "db_2"), new Link(1, "vm_1"), new Link(2, "db_1"));
    assertThat(layout.relationship(web, web.links().get(3)).type())
        .isEqualTo("cloudify.relationships.depends_on");
  }

  @Test
  void aNodeWithNoInstancesHasNoContentsAndNoLinks() {
    Layout layout =
        expand(
            node("vm", "Compute", 0),
            node("db", "Root", 2, "contained_in vm"),
            node("web", "Root", 1, "connected_to db all_to_one"));

    assertThat(layout.topology().instances()).extracting(NodeInstance::id).containsExactly("web_1");
    assertThat(targets(layout, "web_1")).isEmpty();
    assertThat(layout.find("vm_1")).isEmpty();
  }

  @Test
  void linksStayInsideAnInstanceOfTheirScalingGroup() {
    Layout layout =
        expand(
            node("ip", "Root", 1),
            node("vm", "Compute", 1),
            node("app", "Root", 2, "contained_in vm", "connected_to ip"),
            node("lb", "Root", 1, "connected_to ip"),
            scaled("{unit: {members: [ip, vm, app]}}", "unit"));

    assertThat(layout.plan().scalingGroups().get("unit").members()).containsExactly("ip", "vm");
    assertThat(targets(layout, "app_3")).containsExactly("vm_2", "ip_2");
    assertThat(targets(layout, "lb_1")).containsExactly("ip_1", "ip_2");
    assertThat(layout.instance("vm_2").scalingGroups())
        .containsExactly(new GroupInstance("unit", "unit_2"));
    assertThat(layout.instance("app_3").scalingGroups()).isEmpty();
  }

  @Test
  void groupsNestBetweenTheirMembersAndTheContainer() {
    Layout layout =
        expand(
            node("vm", "Compute", 2),
            node("app", "Root", 1, "contained_in vm"),
            scaled("{inner: {members: [app]}, outer: {members: [inner]}}", "inner", "outer"));

    assertThat(layout.instancesOf("app")).hasSize(8);
    assertThat(targets(layout, "app_5")).containsExactly("vm_2");
    assertThat(layout.instance("app_5").scalingGroups())
        .containsExactly(
            new GroupInstance("inner", "inner_5"), new GroupInstance("outer", "outer_3"));
  }
}
