package dev.orrery.dsl.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.GroupInstance;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Origins;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.dsl.api.plan.Scaling;
import dev.orrery.dsl.api.plan.Settings;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.dsl.api.value.ValuePath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/**
 * Compares run-time evaluation with cases recorded from Cloudify, in the folder {@code -Dcases}.
 */
@Tag("external")
class RecordedEvaluationsTest {
  /**
   * In one case's payload this field was a Python tuple, which Cloudify does not look into. As JSON
   * it is a list like any other, so its recorded value cannot be told from the case.
   */
  private static final String FROM_A_TUPLE = "inter_deployment_functions";

  @TestFactory
  Stream<DynamicTest> everyCaseEvaluatesAsRecorded() throws IOException {
    List<String> lines = Files.readAllLines(Path.of(System.getProperty("cases"), "evaluate.jsonl"));
    assertThat(lines).isNotEmpty();
    return lines.stream()
        .map(line -> new RecordedJson(ValueJson.parse(line)))
        .map(recorded -> DynamicTest.dynamicTest(recorded.get("id").text(), () -> check(recorded)));
  }

  private static void check(RecordedJson recorded) {
    Layout layout = layoutOf(recorded.get("state"));
    RecordedJson context = recorded.get("context");
    Scope scope =
        new Scope(
            instance(context.get("self"), layout),
            instance(context.get("source"), layout),
            instance(context.get("target"), layout));
    Evaluator evaluator = new Evaluator(layout, new Facts(recorded.get("state")));
    Expression payload = Expression.parse(recorded.get("payload").dict().without(FROM_A_TUPLE));

    if (recorded.get("expect").get("ok").value().truthy()) {
      assertThat(evaluator.evaluate(payload, scope))
          .isEqualTo(recorded.get("expect").get("value").dict().without(FROM_A_TUPLE));
    } else {
      assertThatThrownBy(() -> evaluator.evaluate(payload, scope))
          .isInstanceOf(EvaluationException.class);
    }
  }

  /** Some cases name a node where others name an instance. */
  private static Optional<String> instance(RecordedJson name, Layout layout) {
    return Optional.of(name)
        .filter(given -> given.value().truthy())
        .map(RecordedJson::text)
        .map(
            id ->
                layout
                    .find(id)
                    .or(() -> layout.instancesOf(id).stream().findFirst())
                    .map(NodeInstance::id)
                    .orElse(id));
  }

  private static Layout layoutOf(RecordedJson state) {
    Map<String, RecordedJson> declared = new LinkedHashMap<>();
    state.get("nodes").items().forEach(node -> declared.put(node.get("id").text(), node));
    Map<String, List<Relationship>> relationships = new HashMap<>();
    List<NodeInstance> instances = new ArrayList<>();
    for (RecordedJson instance : state.get("node_instances").items()) {
      String nodeId = instance.get("node_id").text();
      List<Relationship> own = relationships.computeIfAbsent(nodeId, id -> new ArrayList<>());
      List<Link> links = new ArrayList<>();
      for (RecordedJson link : instance.get("relationships").items()) {
        links.add(new Link(own.size(), link.get("target_id").text()));
        own.add(relationship(declared.get(nodeId), link.get("target_name").text()));
      }
      List<GroupInstance> groups =
          instance.get("scaling_groups").items().stream()
              .map(group -> new GroupInstance(group.get("name").text(), group.get("id").text()))
              .toList();
      int index =
          instance.get("index").value() instanceof Value.Int number ? number.value().intValue() : 1;
      instances.add(
          new NodeInstance(
              instance.get("id").text(), nodeId, index, Optional.empty(), links, groups));
    }
    Map<String, Node> nodes = new LinkedHashMap<>();
    declared.forEach(
        (id, node) -> nodes.put(id, node(node, relationships.getOrDefault(id, List.of()))));
    return new Layout(new Topology(planOf(nodes), state.get("inputs").dict(), instances, Map.of()));
  }

  private static Relationship relationship(RecordedJson source, String target) {
    boolean contained =
        source.get("relationships").items().stream()
            .anyMatch(
                each ->
                    each.get("target_id").text().equals(target)
                        && each.text().contains("contained_in"));
    Relationship.Kind kind =
        contained ? Relationship.Kind.CONTAINED_IN : Relationship.Kind.CONNECTION;
    return new Relationship("", List.of(), kind, target, Map.of(), Map.of(), Map.of(), List.of());
  }

  private static Node node(RecordedJson node, List<Relationship> relationships) {
    Map<String, Expression> properties = new LinkedHashMap<>();
    node.get("properties")
        .dict()
        .entries()
        .forEach((name, value) -> properties.put(name, Expression.parse(value)));
    return new Node(
        node.get("id").text(),
        "",
        List.of(),
        Optional.empty(),
        properties,
        Map.of(),
        relationships,
        Scaling.SINGLE);
  }

  private static Plan planOf(Map<String, Node> nodes) {
    Settings none = new Settings(Map.of(), Map.of(), Map.of(), Map.of());
    return new Plan(
        "",
        Optional.empty(),
        Value.Dict.EMPTY,
        Map.of(),
        nodes,
        Map.of(),
        Map.of(),
        Map.of(),
        Map.of(),
        Map.of(),
        Map.of(),
        Map.of(),
        none,
        List.of(),
        Origins.NONE);
  }

  private record Facts(RecordedJson state) implements RuntimeFacts {
    @Override
    public Optional<Value> runtimeProperty(String instanceId, ValuePath path) {
      return state.get("node_instances").items().stream()
          .filter(instance -> instance.get("id").text().equals(instanceId))
          .findFirst()
          .flatMap(instance -> path.find(instance.get("runtime_properties").dict()));
    }

    @Override
    public Value secret(String name) {
      return state.get("secrets").get(name).value();
    }

    @Override
    public Value capability(String deploymentId, String name) {
      return state.get("capabilities").get(deploymentId).get(name).value();
    }

    @Override
    public List<String> label(String key) {
      return state.get("labels").get(key).items().stream().map(RecordedJson::text).toList();
    }

    @Override
    public Value system(String entity, String property) {
      return state.get(entity + "_" + property).value();
    }

    @Override
    public Map<String, String> consumers() {
      Map<String, String> names = new LinkedHashMap<>();
      state.get("consumers").dict().entries().forEach((id, name) -> names.put(id, name.display()));
      return names;
    }
  }
}
