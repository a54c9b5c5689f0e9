package dev.orrery.dsl.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.dsl.api.plan.GroupInstance;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.dsl.api.plan.Resize;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.plan.TopologyChange;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Compares changes of counts with cases recorded from Cloudify, in the folder {@code -Dcases}. */
@Tag("external")
class RecordedModificationsTest {
  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> everyCaseChangesTheInstancesAsRecorded() throws IOException {
    List<String> lines = Files.readAllLines(Path.of(System.getProperty("cases"), "modify.jsonl"));
    assertThat(lines).isNotEmpty();
    return lines.stream()
        .map(line -> new RecordedJson(ValueJson.parse(line)))
        .map(recorded -> DynamicTest.dynamicTest(recorded.get("id").text(), () -> check(recorded)));
  }

  private void check(RecordedJson recorded) {
    Layout before = layoutOf(recorded);
    AtomicInteger issued = new AtomicInteger();

    TopologyChange change =
        Topologies.resize(
                before,
                counts(recorded.get("modified_nodes")),
                name -> name + "_new" + issued.incrementAndGet())
            .orElseThrow();

    Layout after = new Layout(change.after());
    RecordedJson expect = recorded.get("expect");
    assertCounts(change.added(), expect, "added");
    assertCounts(change.removed(), expect, "removed");
    assertCounts(related(after, change.added()), expect, "related_to_added");
    assertCounts(related(before, change.removed()), expect, "related_to_removed");
    assertThat(expect.get("removed_ids").texts()).allMatch(id -> after.find(id).isEmpty());
    assertThat(expect.get("kept_ids").texts()).allMatch(id -> after.find(id).isPresent());
  }

  private static void assertCounts(List<NodeInstance> instances, RecordedJson expect, String key) {
    Map<String, Value> counts = new HashMap<>();
    instances.stream()
        .collect(Collectors.groupingBy(NodeInstance::nodeId, Collectors.counting()))
        .forEach((node, count) -> counts.put(node, Value.of(count.longValue())));
    assertThat(counts).as(key).isEqualTo(expect.get(key).dict().entries());
  }

  /** The other instances at either end of these instances' links. */
  private static List<NodeInstance> related(Layout layout, List<NodeInstance> changed) {
    Set<String> ids = changed.stream().map(NodeInstance::id).collect(Collectors.toSet());
    Set<String> ends = new HashSet<>();
    for (NodeInstance source : layout.topology().instances()) {
      for (Link link : source.links()) {
        if (ids.contains(source.id()) != ids.contains(link.targetId())) {
          ends.add(ids.contains(source.id()) ? link.targetId() : source.id());
        }
      }
    }
    return ends.stream().map(layout::instance).toList();
  }

  private static Map<String, Resize> counts(RecordedJson modified) {
    Map<String, Resize> counts = new LinkedHashMap<>();
    for (String name : modified.dict().entries().keySet()) {
      RecordedJson change = modified.get(name);
      counts.put(
          name,
          new Resize(
              Integer.parseInt(change.get("instances").text()),
              change.get("removed_ids_include_hint").texts(),
              change.get("removed_ids_exclude_hint").texts()));
    }
    return counts;
  }

  private Layout layoutOf(RecordedJson recorded) {
    Plan plan = TestBlueprints.topology(folder, blueprintOf(recorded)).plan();
    Map<String, Integer> indexes = new HashMap<>();
    List<NodeInstance> instances = new ArrayList<>();
    for (RecordedJson instance : recorded.get("node_instances").items()) {
      String node = instance.get("node_id").text();
      List<String> targets =
          plan.nodes().get(node).relationships().stream().map(Relationship::targetId).toList();
      instances.add(
          new NodeInstance(
              instance.get("id").text(),
              node,
              indexes.merge(node, 1, Integer::sum),
              instance.dict().get("host_id").map(Value::display),
              instance.get("relationships").items().stream()
                  .map(
                      link ->
                          new Link(
                              targets.indexOf(link.get("target_name").text()),
                              link.get("target_id").text()))
                  .toList(),
              instance.get("scaling_groups").items().stream()
                  .map(group -> new GroupInstance(group.get("name").text(), group.get("id").text()))
                  .toList()));
    }
    return new Layout(new Topology(plan, Value.Dict.EMPTY, instances, Map.of()));
  }

  private static String blueprintOf(RecordedJson recorded) {
    StringBuilder nodes = new StringBuilder("node_templates:\n");
    for (RecordedJson node : recorded.get("nodes").items()) {
      String id = node.get("id").text();
      nodes.append(
          TestBlueprints.node(
              id,
              node.get("host_id").text().equals(id) ? "Compute" : "Root",
              Integer.parseInt(node.get("instances").text()),
              node.get("relationships").items().stream()
                  .map(RecordedModificationsTest::relationship)
                  .toArray(String[]::new)));
    }
    StringBuilder groups = new StringBuilder("groups:\n");
    StringBuilder policies = new StringBuilder("policies:\n");
    for (String name : recorded.get("scaling_groups").dict().entries().keySet()) {
      RecordedJson group = recorded.get("scaling_groups").get(name);
      groups.append("  %s: {members: %s}\n".formatted(name, group.get("members").texts()));
      policies.append(
          "  %1$s: {type: cloudify.policies.scaling, targets: [%1$s], properties: {default_instances: %2$s}}\n"
              .formatted(name, group.get("instances").text()));
    }
    return nodes.append(groups).append(policies).toString();
  }

  private static String relationship(RecordedJson recorded) {
    Optional<Value> pairing = recorded.get("properties").dict().get("connection_type");
    return String.join(
        " ",
        recorded.get("type").text().replace("cloudify.relationships.", ""),
        recorded.get("target_id").text(),
        pairing.map(Value::display).orElse("all_to_all"));
  }
}
