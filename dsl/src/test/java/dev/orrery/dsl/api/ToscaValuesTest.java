package dev.orrery.dsl.api;

import static dev.orrery.dsl.api.TestBlueprints.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.dsl.api.value.ValuePath;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A TOSCA template's values arrive as they were meant, and are what their types say. */
class ToscaValuesTest {
  private static final String HEAD = "tosca_definitions_version: tosca_simple_yaml_1_3\n";

  @TempDir Path folder;

  private Compilation<Plan> compile(String sections) {
    return new BlueprintCompiler()
        .compile(TestBlueprints.write(folder.resolve("service.yaml"), HEAD + sections));
  }

  /** A node with the property p, whose type stands in an imported file, and the input i. */
  private Compilation<Plan> box(String definition, String value, String input) {
    TestBlueprints.write(
        folder.resolve("types.yaml"),
        """
        data_types:
          Port: {derived_from: integer, constraints: [less_than: 65536]}
          Door: {properties: {port: {type: Port}, since: {type: version, default: 1.20}}}
        node_types:
          Box:
            attributes: {live: {type: string}}
            properties:
              big: {type: integer, default: 7000}
              p: %s
        """
            .formatted(definition));
    return compile(
        """
        imports: [types.yaml]
        topology_template:
          inputs: {i: %s}
          node_templates: {box: {type: Box, properties: {p: %s}}}
          outputs: {p: {value: {get_property: [box, p]}}}
        """
            .formatted(input, value));
  }

  private static Compilation<Topology> deploy(Compilation<Plan> plan) {
    return TestBlueprints.instantiate(
        StoredPlans.readPlan(StoredPlans.write(plan.orElseThrow())), "{}");
  }

  /** Each instance has the runtime properties that stand under its id. */
  private static Value output(Topology stored, String name, String runtime) {
    Topology topology = StoredPlans.readTopology(StoredPlans.write(stored));
    RuntimeFacts facts =
        new RuntimeFacts() {
          @Override
          public Optional<Value> runtimeProperty(String id, ValuePath path) {
            return TestBlueprints.dict(runtime).get(id).flatMap(path::find);
          }
        };
    return new Evaluator(new Layout(topology), facts)
        .evaluate(topology.plan().outputs().get(name).value(), Scope.deployment());
  }

  @ParameterizedTest(name = "{1} is {2}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {type: list}                        | [no, ON, 22:22, 1_0, 0b1]  | ["no", "ON", "22:22", "1_0", "0b1"]
      {type: list}                        | [010, 09, 0o17, 0x1F, 1e3] | [10, 9, 15, 31, 1000.0]
      {type: map}                         | {on: True, off: ~}         | {"on": true, "off": null}
      {type: list, default: [no, 010]}    | ~                          | ["no", 10]
      {type: float}                       | 3.10                       | 3.1
      {type: version}                     | 3.10                       | "3.10"
      {type: version, default: 22.10}     | ~                          | "22.10"
      {type: version}                     | {get_input: i}             | "2.10"
      {type: map, entry_schema: version}  | {a: 1.100}                 | {"a": "1.100"}
      {type: Door}                        | {port: 1}                  | {"port": 1, "since": "1.20"}
      {type: version, constraints: [in_range: [3.9, 3.10]]} | 3.10     | "3.10"
      {type: Port}                        | {token: ['a:80', ':', 1]}  | "80"
      {type: string, constraints: [length: 4]} | {get_property: [SELF, big]} | 7000
      """)
  void aValueArrivesAsItWasMeant(String definition, String written, String json) {
    Topology topology =
        deploy(box(definition, written, "{type: version, default: 2.10}")).orElseThrow();

    assertThat(output(topology, "p", "{}")).isEqualTo(ValueJson.parse(json));
  }

  @Test
  void onlyAZeroThatIsLostIsWarnedOf() {
    assertThat(box("{type: version}", "3.10", "{type: version, default: 2.10}").diagnostics().all())
        .isEmpty();
    assertThat(box("{type: list}", "[3.10, 0755]", "{default: 1}").diagnostics().all())
        .extracting(Diagnostic::name)
        .containsExactly("surprising-number", "surprising-number");
    assertThat(
            TestBlueprints.names(
                box("{type: version, constraints: [valid_values: [3.10]]}", "3.1", "{default: 1}")))
        .containsExactly("broken-constraint");
  }

  @ParameterizedTest(name = "{0}: {1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {type: integer}                     | {get_input: i}   | {default: '80'}  | must be an integer
      {type: string}                      | {get_input: i}   | {default: [a]}   | must be a string
      {type: Port}                        | {get_input: i}   | {default: 70000} | less than 65536
      {type: scalar-unit.size}            | {get_input: i}   | {default: 4}     | one of the units
      {type: list, entry_schema: Port}    | [{get_input: i}] | {default: 70000} | item 1 of the property 'p'
      {type: Door}                        | {get_input: i}   | {default: {}}    | needs a value for the property 'port'
      {type: Door}            | {port: {get_input: i}} | {default: 70000}       | 'port' in the property 'p'
      {type: integer, constraints: [less_than: 9]}  | {get_property: [SELF, big]}   | {default: 1} | less than 9
      {type: string, constraints: [max_length: 2]}  | {concat: [ab, {get_input: i}]} | {default: 1} | at most 2
      {type: integer, constraints: [less_than: {get_input: i}]} | 5 | {default: 3}  | less than 3
      """)
  void typesAndConstraintsHoldAfterFunctions(
      String definition, String written, String input, String complaint) {
    assertThat(TestBlueprints.messages(deploy(box(definition, written, input))))
        .singleElement()
        .asString()
        .contains(complaint);
  }

  @Test
  void thePartsOfAGivenInputAreChecked() {
    Plan plan =
        box("{type: integer}", "{get_input: [i, a]}", "{type: map, entry_schema: Port}")
            .orElseThrow();

    assertThat(TestBlueprints.messages(TestBlueprints.instantiate(plan, "{i: {a: 70000}}")))
        .containsExactly("the input 'i.a' must be less than 65536");
  }

  @Test
  void whatIsKnownOnlyAtRunTimeIsCheckedThen() {
    Topology topology =
        deploy(box("{type: Door}", "{port: {get_attribute: [SELF, live]}}", "{default: 1}"))
            .orElseThrow();

    assertThat(output(topology, "p", "{}")).isEqualTo(value("{port: null, since: '1.20'}"));
    assertThat(output(topology, "p", "{box_1: {live: '80'}}"))
        .isEqualTo(value("{port: '80', since: '1.20'}"));
    assertThatThrownBy(() -> output(topology, "p", "{box_1: {live: '70000'}}"))
        .hasMessageContaining("'port' in the property 'p' of the node 'box' must be less than");
  }

  @Test
  void selfAndHostStayWithTheirTemplate() {
    Compilation<Plan> plan =
        compile(
            """
        node_types:
          Service:
            derived_from: SoftwareComponent
            attributes: {port: {type: string}}
            properties:
              port_text: {type: string, default: {concat: [':', {get_attribute: [SELF, port]}]}}
              ip: {type: string, default: {get_attribute: [HOST, private_address]}}
              upstream: {type: list, default: []}
        topology_template:
          node_templates:
            vm: {type: Compute}
            store: {type: Service}
            front:
              type: Service
              properties:
                upstream: [{get_property: [store, ip]}, {get_property: [store, port_text]}]
          outputs: {upstream: {value: {get_attribute: [front, upstream]}}}
        """);

    assertThat(
            output(
                deploy(plan).orElseThrow(),
                "upstream",
                "{vm_1: {private_address: here}, store_1: {port: 1}, front_1: {port: 2}}"))
        .isEqualTo(value("[here, ':1']"));
  }

  @Test
  void selfStaysWithItsTemplateInABlueprintToo() {
    Topology topology =
        TestBlueprints.topology(
            folder,
            """
        node_types: {T: {properties: {p: {default: {get_attribute: [SELF, port]}}}}}
        node_templates:
          store: {type: T}
          front: {type: T, properties: {p: {get_property: [store, p]}}}
        outputs: {p: {value: [{get_attribute: [front, p]}, {get_property: [front, p]}]}}
        """);

    assertThat(output(topology, "p", "{store_1: {port: 1}, front_1: {port: 2}}"))
        .isEqualTo(value("[1, 1]"));
  }

  @ParameterizedTest(name = "{1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      node_types         | Standard: {craete: a.sh}                      | unknown-operation
      node_types         | Standard: {operations: {upgrade: a.sh}}       | unknown-operation
      relationship_types | Configure: {pre_configure: a.sh}              | unknown-operation
      node_types         | Standrad: {create: a.sh}                      | unknown-interface
      node_types         | Care: {type: Care, bakcup: a.sh}              | unknown-operation
      node_types         | Care: {type: Care, restore: a.sh}             |
      """)
  void aMisspeltOperationIsAnError(String section, String interfaces, String error) {
    Compilation<Plan> plan =
        compile(
            "interface_types: {Care: {operations: {backup: {}}}}\n%s: {T: {interfaces: {%s}}}"
                .formatted(section, interfaces));

    assertThat(TestBlueprints.names(plan)).isEqualTo(Optional.ofNullable(error).stream().toList());
  }
}
