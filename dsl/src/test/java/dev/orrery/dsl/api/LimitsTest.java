package dev.orrery.dsl.api;

import static dev.orrery.dsl.api.TestBlueprints.instantiate;
import static dev.orrery.dsl.api.TestBlueprints.names;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Value;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LimitsTest {
  private static final String ANY = "node_types: {Any: {properties: {p: {}}}}\nnode_templates:\n";

  @TempDir Path folder;

  /** One line for each number below the count, with {@code #} for it and {@code @} for the next. */
  private static String repeat(int count, String line) {
    return IntStream.range(0, count)
        .mapToObj(i -> line.replace("#", "" + i).replace("@", "" + (i + 1)) + "\n")
        .collect(Collectors.joining());
  }

  private Compilation<Topology> chain(int length, String property, String last) {
    return instantiate(
        TestBlueprints.plan(
            folder,
            ANY
                + repeat(length, "  n#: {type: Any, properties: {p: " + property + "}}")
                + "  n"
                + length
                + ": {type: Any, properties: {p: "
                + last
                + "}}"),
        "{}");
  }

  @Test
  void aLongChainOfContainersAndReferencesNeedsNoDeepStack() {
    String nodes =
        repeat(
            10_000,
            "  n#: {type: Any, properties: {p: {get_property: [n@, p]}}, relationships: [{type: cloudify.relationships.contained_in, target: n@}]}");

    Layout layout =
        new Layout(
            TestBlueprints.topology(
                folder, ANY + nodes + "  n10000: {type: Any, properties: {p: end}}"));

    assertThat(layout.plan().nodes().get("n0").properties().get("p"))
        .isEqualTo(Expression.of(Value.of("end")));
    assertThat(layout.instance("n0_1").links()).containsExactly(new Link(0, "n1_1"));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 23, 24, 500})
  void aCycleOfAnyLengthIsOneError(int length) {
    assertThat(names(chain(length, "{get_property: [n@, p]}", "{get_property: [n0, p]}")))
        .containsExactly("cycle");
  }

  @Test
  void referencesCannotGrowAValueWithoutBound() {
    assertThat(names(chain(60, "[{get_property: [n@, p]}, {get_property: [n@, p]}]", "x")))
        .containsOnly("invalid-call");
    assertThat(
            names(chain(60, "{concat: [{get_property: [n@, p]}, {get_property: [n@, p]}]}", "x")))
        .containsOnly("invalid-call");
    assertThat(names(chain(2000, "[{get_property: [n@, p]}]", "x"))).containsOnly("invalid-call");
  }

  @Test
  void dataTypesCannotEither() {
    assertThat(
            names(
                TestBlueprints.compile(
                    folder,
                    "data_types:\n"
                        + repeat(40, "  T#: {properties: {a: {type: T@}, b: {type: T@}}}")
                        + "  T40: {}")))
        .containsOnly("too-large");
    assertThat(
            names(
                TestBlueprints.compile(
                    folder,
                    "data_types:\n"
                        + repeat(400, "  T#: {properties: {a: {type: T@}}}")
                        + "  T400: {}")))
        .containsOnly("too-large");
  }

  @Test
  void nestingAndAliasesAreBounded() {
    assertThat(names(Values.parse("[".repeat(100_000), "deep"))).containsExactly("too-large");
    assertThat(names(Values.parse("- &a0 x\n" + repeat(40, "- &a@ [*a#, *a#]"), "wide")))
        .containsExactly("too-large");
    assertThat(names(Values.parse("- &a0 x\n" + repeat(300, "- &a@ [*a#]"), "deep")))
        .containsExactly("too-large");
    assertThat(
            names(
                instantiate(
                    TestBlueprints.plan(folder, "inputs: {x: {}}"),
                    "{\"x\": " + "[".repeat(900) + "]".repeat(900) + "}")))
        .containsExactly("too-large");
  }

  @Test
  void soAreAFilesValuesAndAliasesOfALongText() {
    assertThat(names(Values.parse("- a\n".repeat(1_000_001), "many"))).containsExactly("too-large");
    assertThat(names(Values.parse("- &a " + "x".repeat(64_000) + "\n- *a".repeat(1_000), "long")))
        .containsExactly("too-large");
  }

  @Test
  void soIsOneWord() {
    assertThat(names(Values.parse("a: " + "x".repeat(2 << 20), "word")))
        .containsExactly("too-large");
  }

  @Test
  void aFileThatNeverEndsIsRefused() {
    assertThat(TestBlueprints.messages(new BlueprintCompiler().compile(Path.of("/dev/zero"))))
        .containsExactly("cannot read /dev/zero: it is larger than 16 MiB");
  }

  @Test
  void aFileThatImportsItselfInANamespaceEnds() {
    Path main =
        TestBlueprints.write(
            folder.resolve("self.yaml"),
            "tosca_definitions_version: cloudify_dsl_1_3\nimports: [a--self.yaml]");

    assertThat(names(new BlueprintCompiler().compile(main))).containsExactly("too-large");
  }

  @Test
  void instancesAndLinksAreCountedBeforeAnyIsMade() {
    String pair =
        """
        node_templates:
          a: {type: cloudify.nodes.Root, instances: {deploy: 10000}}
          b: {type: cloudify.nodes.Root, instances: {deploy: 10000}, relationships: [{type: cloudify.relationships.%s, target: a}]}
        """;

    assertThat(
            names(instantiate(TestBlueprints.plan(folder, pair.formatted("contained_in")), "{}")))
        .containsExactly("too-large");
    assertThat(
            names(instantiate(TestBlueprints.plan(folder, pair.formatted("connected_to")), "{}")))
        .containsExactly("too-large");
  }
}
