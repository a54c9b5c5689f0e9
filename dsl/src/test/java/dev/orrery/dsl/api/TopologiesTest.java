package dev.orrery.dsl.api;

import static dev.orrery.dsl.api.TestBlueprints.node;
import static dev.orrery.dsl.api.TestBlueprints.scaled;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Resize;
import dev.orrery.dsl.api.plan.TopologyChange;
import dev.orrery.dsl.api.value.Value;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TopologiesTest {
  @TempDir Path folder;
  private final Map<String, Integer> issued = new HashMap<>();
  private Layout current;

  private String newId(String name) {
    return name + "_" + issued.merge(name, 1, Integer::sum);
  }

  private Plan plan(String... parts) {
    return TestBlueprints.plan(folder, "node_templates:\n" + String.join("", parts));
  }

  private void deploy(String... parts) {
    current =
        new Layout(
            BlueprintCompiler.instantiate(plan(parts), Value.Dict.EMPTY, this::newId)
                .orElseThrow());
  }

  /** Each change goes through the stored form, as a deployment's do. */
  private TopologyChange take(Compilation<TopologyChange> made) {
    TopologyChange change = made.orElseThrow();
    current = new Layout(StoredPlans.readTopology(StoredPlans.write(change.after())));
    return change;
  }

  private TopologyChange resize(String name, Resize resize) {
    return take(Topologies.resize(current, Map.of(name, resize), this::newId));
  }

  private TopologyChange resize(String name, int count) {
    return resize(name, Resize.to(count));
  }

  private TopologyChange update(String... parts) {
    return take(
        Topologies.carryOver(current, plan(parts), Value.Dict.EMPTY, this::newId, Secrecy.NONE));
  }

  private static List<String> ids(List<NodeInstance> instances) {
    return instances.stream().map(NodeInstance::id).toList();
  }

  private static String bounded(String name, int count, int least, int most) {
    return "  %s: {type: cloudify.nodes.Root, capabilities: {scalable: {properties: {default_instances: %d, min_instances: %d, max_instances: %d}}}}\n"
        .formatted(name, count, least, most);
  }

  @Test
  void aNewContainerGetsTheCurrentInnerCountsAlsoAfterThereWasNone() {
    deploy(node("vm", "Compute", 2), node("db", "Root", 1, "contained_in vm"));

    assertThat(ids(resize("db", 2).added())).containsExactly("db_3", "db_4");
    assertThat(resize("vm", 0).removed()).hasSize(6);
    assertThat(ids(resize("vm", 1).added())).containsExactly("vm_3", "db_5", "db_6");
    assertThat(current.instance("db_6").hostId()).contains("vm_3");
    assertThat(current.topology().count("db")).isEqualTo(2);
  }

  @Test
  void aNewInstanceGetsTheHighestIndexPresentPlusOne() {
    deploy(node("web", "Root", 4));

    resize("web", new Resize(2, List.of("web_1"), List.of()));
    resize("web", 3);

    assertThat(ids(current.instancesOf("web"))).containsExactly("web_2", "web_3", "web_5");
    assertThat(current.instancesOf("web")).extracting(NodeInstance::index).containsExactly(2, 3, 4);
  }

  @Test
  void whatAGroupInstanceHoldsStandsForItInHints() {
    deploy(
        node("vm", "Compute", 1),
        node("app", "Root", 1, "contained_in vm"),
        scaled("{unit: {members: [vm]}}", "unit"));
    resize("unit", 4);

    assertThat(Topologies.holders(current, "unit")).containsEntry("app_3", "unit_3").hasSize(12);
    assertThat(ids(resize("unit", new Resize(2, List.of("app_1"), List.of("vm_4"))).removed()))
        .containsExactlyInAnyOrder("vm_1", "app_1", "vm_3", "app_3");
  }

  @Test
  void allToOneKeepsItsTargetUnlessThatIsToldToGo() {
    deploy(node("db", "Root", 2), node("web", "Root", 1, "connected_to db all_to_one"));

    assertThat(resize("db", 4).linked()).isEmpty();
    assertThat(resize("web", 2).added().get(0).links()).containsExactly(new Link(0, "db_1"));
    assertThat(resize("db", 3).unlinked()).isEmpty();

    TopologyChange moved = resize("db", new Resize(2, List.of("db_1"), List.of()));
    assertThat(moved.unlinked()).containsEntry("web_2", List.of(new Link(0, "db_1")));
    assertThat(moved.linked()).containsEntry("web_2", List.of(new Link(0, "db_2")));
  }

  @Test
  void theContainerOfAnAllToOneTargetStaysWhereThereIsAChoice() {
    deploy(
        node("vm", "Compute", 2),
        node("db", "Root", 1, "contained_in vm"),
        node("web", "Root", 1, "connected_to db all_to_one"));
    resize("db", 2);
    resize("db", new Resize(1, List.of("db_1"), List.of()));

    assertThat(ids(resize("vm", 1).removed())).containsExactlyInAnyOrder("vm_1", "db_3");
  }

  @Test
  void badNamesAndCountsAreRefusedWithWhatIsValid() {
    deploy(bounded("web", 2, 1, 3), node("db", "Root", 1));

    assertThat(refusal("web", 4))
        .isEqualTo("the count of 'web' cannot go from 2 to 4; it may be 1 to 3");
    assertThat(refusal("web", 0)).endsWith("it may be 1 to 3");
    assertThat(refusal("db", -1)).endsWith("it may be 0 or more");
    assertThat(refusal("db", Integer.MAX_VALUE)).contains("more than 1000000 instances");
    assertThat(refusal("wbe", 1)).contains("'wbe'", "web", "db");
  }

  private String refusal(String name, int count) {
    return TestBlueprints.messages(
            Topologies.resize(current, Map.of(name, Resize.to(count)), this::newId))
        .get(0);
  }

  @Test
  void whileAChangeIsUnderWayBothTheOldAndTheNewExist() {
    deploy(
        node("a", "Root", 1),
        node("b", "Root", 1),
        node("web", "Root", 1, "connected_to a", "connected_to b"));

    Layout both =
        new Layout(
            Topologies.resize(current, Map.of("a", Resize.to(2), "b", Resize.to(0)), this::newId)
                .orElseThrow()
                .meanwhile());

    assertThat(both.topology().instances()).hasSize(4);
    assertThat(both.instance("web_1").links())
        .containsExactly(new Link(0, "a_1"), new Link(0, "a_2"), new Link(1, "b_1"));
  }

  @Test
  void anUpdateKeepsWhatStaysInItsPlace() {
    deploy(
        node("vm", "Compute", 1),
        node("old", "Root", 1),
        node("moved", "Root", 1),
        node("grouped", "Root", 1),
        node("app", "Root", 1, "connected_to old", "contained_in vm"));
    resize("app", 2);

    TopologyChange change =
        update(
            node("vm", "Compute", 1),
            node("fresh", "Root", 1),
            node("moved", "Root", 1, "contained_in vm"),
            node("grouped", "Root", 1),
            node("app", "Root", 1, "contained_in vm", "connected_to fresh"),
            scaled("{unit: {members: [grouped]}}", "unit"));

    assertThat(ids(change.removed())).containsExactlyInAnyOrder("old_1", "moved_1", "grouped_1");
    assertThat(ids(change.added()))
        .containsExactlyInAnyOrder("fresh_1", "moved_2", "grouped_2", "grouped_3");
    assertThat(change.unlinked()).contains(entry("app_2", List.of(new Link(0, "old_1"))));
    assertThat(change.linked()).contains(entry("app_2", List.of(new Link(1, "fresh_1"))));
  }

  @Test
  void aScaledCountOutlastsAnUpdateUnlessTheBlueprintSaysOtherwise() {
    deploy(bounded("web", 1, 0, 9));
    resize("web", 5);

    assertThat(update(bounded("web", 1, 0, 8)).removed()).isEmpty();
    assertThat(ids(update(bounded("web", 1, 0, 4)).removed())).containsExactly("web_5");
    assertThat(ids(update(bounded("web", 2, 0, 4)).removed())).containsExactly("web_3", "web_4");
    assertThat(current.topology().scaled()).isEmpty();
  }
}
