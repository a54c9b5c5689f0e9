package dev.orrery.dsl.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.orrery.dsl.api.plan.Constraint;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ToscaPlanTest {
  private static final Path SERVICE = TestBlueprints.RESOURCES.resolve("tosca/service.yaml");

  @TempDir Path folder;

  private final Plan plan = new BlueprintCompiler().compile(SERVICE).orElseThrow();

  private Topology topology() {
    return TestBlueprints.instantiate(plan, "{}").orElseThrow();
  }

  private Value property(String node, String name) {
    return topology().plan().nodes().get(node).properties().get(name).asWritten();
  }

  @Test
  void requirementsAreMatchedByFilterAndByCapability() {
    assertThat(plan.nodes().get("app").relationships())
        .extracting(Relationship::targetId, Relationship::kind, Relationship::type)
        .containsExactly(
            tuple("large", Relationship.Kind.CONTAINED_IN, "tosca.relationships.HostedOn"),
            tuple("store", Relationship.Kind.CONNECTION, "tosca.relationships.ConnectsTo"));
    assertThat(plan.nodes().get("store").typeHierarchy())
        .containsExactly("tosca.nodes.Root", "db:Store");
  }

  @Test
  void staticFunctionsAreFoldedAndDataTypesFilledIn() {
    assertThat(property("app", "summary")).isEqualTo(Value.of("a+by54324 GBsmalllarge"));
    assertThat(property("app", "tree"))
        .isEqualTo(TestBlueprints.value("{label: leaf, children: [{label: leaf}, {label: twig}]}"));
  }

  @Test
  void countsComeFromACapabilityOrAPolicyAndEachSourceHasOneTarget() {
    Layout layout = new Layout(topology());

    assertThat(
            Stream.of("small", "large", "store", "app")
                .map(node -> layout.instancesOf(node).size()))
        .containsExactly(1, 2, 2, 2);
    assertThat(layout.instancesOf("app")).allMatch(app -> app.links().size() == 2);
  }

  @Test
  void anAttributeThatReadsAnotherFollowsItsOwnHost() {
    Layout layout = new Layout(topology());
    NodeInstance app = layout.instancesOf("app").get(1);
    Evaluator evaluator =
        new Evaluator(
            layout,
            (id, path) ->
                Optional.of(Value.of(id))
                    .filter(any -> path.equals(ValuePath.of("public_address"))));

    assertThat(
            evaluator
                .evaluate(
                    Expression.parse(TestBlueprints.value("{get_attribute: [SELF, where]}")),
                    Scope.node(app.id()))
                .display())
        .isEqualTo(app.hostId().orElseThrow());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{memory: 8 gib, ports: [1, 65535], release: 2.0, code: z} | ",
        "{memory: 9 GB}       | must be in the range",
        "{memory: 4096}       | must be a number with one of the units B, kB",
        "{memory: 1 GB}       | must be at least 2 GB",
        "{ports: [80, 0]}     | item 2 of the input 'ports' must be in the range",
        "{release: 1.9.0.rc}  | must be greater than 1.9.0",
        "{release: soon}      | must be a version",
        "{code: abc1}         | must match"
      })
  void inputsAreHeldToTheirTypesAndToTheFiltersThatReadThem(String inputs, String problem) {
    List<String> messages = TestBlueprints.messages(TestBlueprints.instantiate(plan, inputs));

    if (problem == null) {
      assertThat(messages).isEmpty();
    } else {
      assertThat(messages).anyMatch(message -> message.contains(problem));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "scalar-unit.size, 1 KiB, 1024 b, true",
    "scalar-unit.time, 1.5 h, 90m, true",
    "scalar-unit.frequency, 0.1 GHz, 100 MHz, true",
    "scalar-unit.bitrate, 1 KBps, 8 Kbps, true",
    "scalar-unit.bitrate, 1 KBps, 1 Kbps, false",
    "timestamp, 2024-01-01T01:00:00+01:00, 2024-01-01, true",
    "version, 1.2.0, 1.2.0.beta, false"
  })
  void valuesAreComparedByWhatTheyMeasure(String type, String one, String other, boolean same) {
    assertThat(
            new Constraint("equal", Value.of(one), Optional.empty()).admits(Value.of(other), type))
        .isEqualTo(same);
  }

  @Test
  void aFileAsWindowsSavesItGivesTheSamePlan() throws IOException {
    FileUtils.copyDirectory(SERVICE.getParent().toFile(), folder.toFile());
    Path saved =
        Files.writeString(
            folder.resolve("service.yaml"),
            "\uFEFF" + Files.readString(SERVICE).replace("\n", "\r\n"));

    assertThat(new BlueprintCompiler().compile(saved).orElseThrow()).isEqualTo(plan);
  }

  @Test
  void aDataTypeWhoseDefaultHoldsItselfIsAnError() {
    Path file =
        TestBlueprints.write(
            folder.resolve("service.yaml"),
            """
            tosca_definitions_version: tosca_simple_yaml_1_3
            data_types: {T: {properties: {a: {type: T, default: {}}, b: {type: T, default: {}}}}}
            """);

    assertThat(TestBlueprints.names(new BlueprintCompiler().compile(file))).contains("too-large");
  }
}
