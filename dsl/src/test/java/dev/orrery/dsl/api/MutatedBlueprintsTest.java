package dev.orrery.dsl.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;
import org.apache.commons.io.FileUtils;

/** Whatever is done to a blueprint, the compiler gives a plan or located errors. */
class MutatedBlueprintsTest {
  private static final List<String> ODD_VALUES =
      List.of(
          "null",
          "true",
          "-1",
          "0",
          "1.5",
          "99999999999999999999",
          "\"\"",
          "\"SELF\"",
          "\"a--b\"",
          "[]",
          "[null]",
          "[[]]",
          "{}",
          "{\"get_input\": []}",
          "{\"get_secret\": \"s\"}",
          "{\"concat\": 1}");

  /** The project's blueprints: the tests' own, right and wrong, and the examples. */
  private static final List<Path> ORIGINALS =
      List.of(TestBlueprints.RESOURCES, Path.of("../examples"));

  private final List<Value> parts = new ArrayList<>();
  private final List<Path> files = new ArrayList<>();
  private Path folder;

  @BeforeProperty
  void copyTheOriginals() throws IOException {
    folder = Files.createTempDirectory("mutants");
    for (Path original : ORIGINALS) {
      FileUtils.copyDirectoryToDirectory(original.toFile(), folder.toFile());
    }
    try (Stream<Path> all = Files.walk(folder)) {
      all.filter(file -> file.toString().endsWith(".yaml") && file.toFile().length() > 3)
          .sorted()
          .forEach(files::add);
    }
  }

  @AfterProperty
  void removeTheCopies() throws IOException {
    FileUtils.deleteDirectory(folder.toFile());
  }

  @Property(tries = 500, seed = "1", shrinking = ShrinkingMode.OFF)
  void withOtherValues(@ForAll Random random) throws IOException {
    Path file = pick(random);
    Value document = Values.read(file).result().orElse(Value.Dict.EMPTY);
    parts.clear();
    collect(document);
    check(file, ValueJson.write(mutate(document, random)));
  }

  @Property(tries = 300, seed = "2", shrinking = ShrinkingMode.OFF)
  void withSlipsOfTheFinger(@ForAll Random random) throws IOException {
    Path file = pick(random);
    String text = Files.readString(file);
    int at = random.nextInt(text.length() - 3);
    String typed = ":-{}[]&*!|>'\"\\#%@ \t\n\0";
    check(
        file,
        text.substring(0, at)
            + typed.charAt(random.nextInt(typed.length()))
            + text.substring(at + random.nextInt(3)));
  }

  /** Half the time a right blueprint, since only those reach the last passes. */
  private Path pick(Random random) {
    List<Path> choices =
        random.nextBoolean()
            ? files
            : files.stream()
                .filter(file -> file.endsWith("blueprint.yaml") || file.endsWith("service.yaml"))
                .toList();
    return choices.get(random.nextInt(choices.size()));
  }

  /** Compiles the mutant as a main file, and as a namespaced import. */
  private void check(Path file, String mutant) throws IOException {
    Path main = Files.writeString(file.resolveSibling("mutant"), mutant);
    check(main);
    check(
        Files.writeString(
            file.resolveSibling("importer"),
            "tosca_definitions_version: cloudify_dsl_1_5\nimports: [ns--mutant]"));
  }

  private void check(Path main) {
    Compilation<Plan> compiled = new BlueprintCompiler().compile(main);
    assertLocated(compiled);
    compiled
        .result()
        .ifPresent(
            plan -> {
              assertThat(StoredPlans.readPlan(StoredPlans.write(plan))).isEqualTo(plan);
              Compilation<Topology> made = TestBlueprints.instantiate(plan, "{}");
              assertLocated(made);
              made.result()
                  .ifPresent(
                      topology ->
                          assertThat(
                                  CloudifyJson.of(
                                      StoredPlans.readTopology(StoredPlans.write(topology))))
                              .isEqualTo(CloudifyJson.of(topology)));
            });
  }

  private static void assertLocated(Compilation<?> compilation) {
    assertThat(compilation.diagnostics().errors().isEmpty())
        .isEqualTo(compilation.result().isPresent());
    assertThat(compilation.diagnostics().all())
        .allMatch(each -> each.line() > 0 && each.render().contains("^"));
  }

  private void collect(Value value) {
    parts.add(value);
    if (value instanceof Value.Dict dict) {
      dict.entries().keySet().forEach(key -> parts.add(Value.of(key)));
      dict.entries().values().forEach(this::collect);
    } else if (value instanceof Value.Items list) {
      list.values().forEach(this::collect);
    }
  }

  /** Replaces one or two parts, on average, by an odd value or by another part. */
  private Value mutate(Value value, Random random) {
    if (random.nextInt(1 + parts.size() / 3) == 0) {
      return random.nextBoolean()
          ? ValueJson.parse(ODD_VALUES.get(random.nextInt(ODD_VALUES.size())))
          : parts.get(random.nextInt(parts.size()));
    }
    if (value instanceof Value.Dict dict) {
      Map<String, Value> entries = new LinkedHashMap<>();
      dict.entries().forEach((key, entry) -> entries.put(key, mutate(entry, random)));
      return new Value.Dict(entries);
    }
    return value instanceof Value.Items list
        ? new Value.Items(list.values().stream().map(item -> mutate(item, random)).toList())
        : value;
  }
}
