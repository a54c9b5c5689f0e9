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
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;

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

  private Path file;
  private String text;
  private Value document;
  private final List<Value> parts = new ArrayList<>();

  @BeforeProperty
  void readTheOriginal() throws IOException {
    file = Files.createTempFile("mutant", ".yaml");
    text = Files.readString(Blueprints.RESOURCES.resolve("shop/blueprint.yaml"));
    document = Blueprints.value(text);
    collect(document);
  }

  @AfterProperty
  void removeTheMutant() throws IOException {
    Files.delete(file);
  }

  @Property(tries = 500, seed = "1", shrinking = ShrinkingMode.OFF)
  void withOtherValues(@ForAll Random random) throws IOException {
    check(ValueJson.write(mutate(document, random)));
  }

  @Property(tries = 150, seed = "2", shrinking = ShrinkingMode.OFF)
  void withSlipsOfTheFinger(@ForAll Random random) throws IOException {
    int at = random.nextInt(text.length() - 3);
    String typed = ":-{}[]&*!|>'\"\\#%@ \t\n\0";
    check(
        text.substring(0, at)
            + typed.charAt(random.nextInt(typed.length()))
            + text.substring(at + random.nextInt(3)));
  }

  private void check(String mutant) throws IOException {
    Compilation<Plan> compiled = new BlueprintCompiler().compile(Files.writeString(file, mutant));
    assertLocated(compiled);
    compiled
        .result()
        .ifPresent(
            plan -> {
              assertThat(StoredPlans.readPlan(StoredPlans.write(plan))).isEqualTo(plan);
              Compilation<Topology> made = Blueprints.instantiate(plan, "{}");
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
    if (random.nextInt(parts.size() / 3) == 0) {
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
