package dev.orrery.dsl.api;

import static dev.orrery.dsl.api.TestBlueprints.value;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Operation;
import dev.orrery.dsl.api.plan.Topology;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FoldingTest {
  private static final String CONTEXT =
      """
      inputs:
        ports: {default: {web: [80, 443]}}
        which: {default: ports}
        login: {default: {get_secret: login}}
      node_types: {Any: {properties: {p: {}}}}
      node_templates:
        n:
          type: Any
          properties: {p: {plain: 1, sibling: {get_property: [SELF, p, plain]}, ports: {get_input: ports}, late: {get_secret: s}}}
      """;

  @TempDir Path folder;

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      get_input: [ports, web, 1]                            | 443
      get_input: [{get_input: which}, web, -2]              | 80
      get_input: login                                      | {get_secret: login}
      get_property: [n, p, sibling]                         | 1
      get_property: [n, p, ports, web, 0]                   | 80
      get_property: [n, p, late, key]                       | {get_property: [n, p, late, key]}
      concat: [a, 1, true, 1.5, 10000000.0]                 | a1True1.510000000.0
      concat: [{get_input: which}, {get_attribute: [n, x]}] | {concat: [ports, {get_attribute: [n, x]}]}
      merge: [{a: 1, b: 1}, {b: {get_secret: s}}]           | {a: 1, b: {get_secret: s}}
      string_find: [🪐ab, b]                                | 2
      string_find: [ab, c]                                  | -1
      string_replace: [a.a.a, ., $1]                        | a$1a$1a
      string_replace: [aaa, a, b, 2]                        | bba
      string_split: ['a,,b,', ',']                          | [a, '', b, '']
      string_split: [a-b, '-', -1]                          | b
      string_upper: {string_lower: Ab}                      | AB
      string_lower: {get_secret: s}                         | {string_lower: {get_secret: s}}
      """)
  void foldsWhatTheInputsDecide(String call, String folded) {
    Topology topology =
        TestBlueprints.topology(folder, CONTEXT + "outputs: {o: {value: {" + call + "}}}");

    assertThat(topology.plan().outputs().get("o").value())
        .isEqualTo(Expression.parse(value(folded)));
  }

  @Test
  void sourceAndTargetAreTheEndsOfTheRelationship() {
    Topology topology =
        TestBlueprints.topology(
            folder,
            """
        node_templates:
          a: {type: cloudify.nodes.WebServer, properties: {port: 1}}
          b:
            type: cloudify.nodes.WebServer
            properties: {port: 2}
            relationships:
              - type: cloudify.relationships.connected_to
                target: a
                target_interfaces:
                  life:
                    link:
                      implementation: agent.link
                      inputs: {ends: [{get_property: [SOURCE, port]}, {get_property: [TARGET, port]}]}
        """);

    Operation link =
        topology.plan().nodes().get("b").relationships().get(0).targetOperations().get("life.link");
    assertThat(link.inputs().get("ends")).isEqualTo(Expression.of(value("[2, 1]")));
  }

  @Test
  void anInputThatIsItsOwnValueStaysWithAWarning() {
    Compilation<Topology> made =
        TestBlueprints.instantiate(
            TestBlueprints.plan(
                folder,
                "inputs: {x: {default: {get_input: x}}}\noutputs: {o: {value: {get_input: x}}}"),
            "{}");

    assertThat(made.diagnostics().warnings())
        .extracting(Diagnostic::name)
        .containsExactly("circular-input");
    assertThat(made.orElseThrow().plan().outputs().get("o").value().asWritten())
        .isEqualTo(value("get_input: x"));
  }

  @Test
  void theSameMeaningGivesAnEqualPlanWhereverItIsWritten() {
    Topology literal = TestBlueprints.topology(folder.resolve("a"), "outputs: {o: {value: [ab]}}");
    Topology folded =
        TestBlueprints.topology(
            folder.resolve("b"), "# a comment\noutputs:\n  o:\n    value: [{concat: [a, b]}]");

    assertThat(folded).isEqualTo(literal);
    assertThat(StoredPlans.write(folded)).isEqualTo(StoredPlans.write(literal));
  }
}
