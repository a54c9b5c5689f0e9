package dev.orrery.testkit.scenario;

import com.typesafe.config.ConfigFactory;
import dev.orrery.api.Arguments;
import dev.orrery.dsl.api.WrittenValue;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.testkit.Simulation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** A scenario file, read. It says in YAML what a test would say to a {@link Simulation}. */
public final class Scenario {
  static final List<String> KEYS =
      List.of(
          "blueprint",
          "inputs",
          "blueprints",
          "retries",
          "retry_interval",
          "usual_duration",
          "operations",
          "crashes",
          "seed",
          "runs",
          "crash_sweep",
          "check_resources",
          "allow_missing_relationships",
          "workflows",
          "expect");

  private static final List<String> STEP_KEYS =
      List.of(
          "workflow",
          "parameters",
          "operations",
          "crashes",
          "seed",
          "runs",
          "crash_sweep",
          "expect");

  /** What the caller of {@link #applyTo} has decided already. */
  private static final List<String> ONLY_FOR_TESTS =
      List.of(
          "blueprint",
          "inputs",
          "retries",
          "retry_interval",
          "seed",
          "runs",
          "crash_sweep",
          "workflows");

  private static final String USUAL_BLUEPRINT = "blueprint.yaml";
  private static final int MOST_FOLDERS_UP = 3;

  private final ScenarioField root;
  private final List<ScriptReader.Entry> entries;

  private Scenario(ScenarioField root) {
    root.allow(KEYS);
    this.root = root;
    this.entries = ScriptReader.entriesOf(root);
  }

  /**
   * Reads a file.
   *
   * @throws Refusal naming the place, if the file is wrong
   */
  public static Scenario read(Path file) {
    return new Scenario(ScenarioField.read(file));
  }

  /**
   * The simulation, with this file's scripts, crashes and expectations.
   *
   * @throws Refusal if the file says what to run, which only a {@link ScenarioRunner} can follow
   */
  public Simulation applyTo(Simulation simulation) {
    List<String> refused =
        ONLY_FOR_TESTS.stream().filter(key -> root.get(key).isPresent()).toList();
    if (!refused.isEmpty()) {
      throw root.wrong(
          "has '%s', which a single simulation cannot follow: run it with 'orrery test'"
              .formatted(String.join("', '", refused)));
    }
    Simulation scripted = ScriptReader.apply(entries, withSettings(simulation));
    if (root.get("expect").isEmpty()) {
      return scripted;
    }
    root.refuseRepeatedKeys();
    return ExpectationReader.apply(expectationsOf(root), scripted);
  }

  ScenarioField root() {
    return root;
  }

  /** The operations and crashes for all the workflows. */
  List<ScriptReader.Entry> entries() {
    return entries;
  }

  Path blueprint() {
    return root.get("blueprint").map(ScenarioField::existingFile).orElseGet(this::nearestBlueprint);
  }

  private Path nearestBlueprint() {
    Path folder = Objects.requireNonNullElse(root.file().getParent(), Path.of(""));
    for (int up = 0; up <= MOST_FOLDERS_UP; up++, folder = folder.resolve("..").normalize()) {
      if (Files.isRegularFile(folder.resolve(USUAL_BLUEPRINT))) {
        return folder.resolve(USUAL_BLUEPRINT);
      }
    }
    throw root.wrong(
        "needs 'blueprint': there is no %s beside it, or up to %d folders above it"
            .formatted(USUAL_BLUEPRINT, MOST_FOLDERS_UP));
  }

  /** With all that holds for the whole file, but for the {@link #entries}. */
  Simulation withSettings(Simulation simulation) {
    Map<String, Object> settings = new HashMap<>();
    root.get("retries")
        .ifPresent(it -> settings.put("orrery.operations.retries", it.countFrom(-1)));
    root.get("retry_interval")
        .ifPresent(it -> settings.put("orrery.operations.retry-interval", it.duration()));
    Simulation changed = simulation.config(ConfigFactory.parseMap(settings));
    changed = root.get("inputs").map(ScenarioField::arguments).map(changed::inputs).orElse(changed);
    changed =
        root.get("usual_duration")
            .map(ScenarioField::duration)
            .map(changed::usualDuration)
            .orElse(changed);
    for (var upload : root.fields("blueprints").entrySet()) {
      changed = changed.uploading(upload.getKey(), upload.getValue().existingFile());
    }
    return isOn("check_resources") ? changed.checkingResources() : changed;
  }

  List<ScenarioStep> steps() {
    root.refuseRepeatedKeys();
    SearchEffort effort = SearchEffort.read(root);
    if (!root.entries().containsKey("workflows")) {
      return List.of(
          new ScenarioStep(
              root, "install", Arguments.none(), List.of(), effort, expectationsOf(root)));
    }
    List<ScenarioField> items = root.items("workflows");
    if (items.isEmpty()) {
      throw root.wrong("has no workflow under 'workflows'");
    }
    return IntStream.range(0, items.size())
        .mapToObj(index -> step(items.get(index), effort, index == items.size() - 1))
        .toList();
  }

  /** The file's own {@code expect} is about its last workflow. */
  private ScenarioStep step(ScenarioField item, SearchEffort effort, boolean last) {
    ScenarioField step = item.value() instanceof Value.Text ? spelledOut(item) : item;
    step.allow(STEP_KEYS);
    boolean inherits = last && root.get("expect").isPresent();
    if (inherits && step.get("expect").isPresent()) {
      throw root.require("expect")
          .wrong("is about the last workflow, which has an 'expect' of its own");
    }
    return new ScenarioStep(
        step,
        step.require("workflow").text(),
        step.get("parameters").map(ScenarioField::arguments).orElse(Arguments.none()),
        ScriptReader.entriesOf(step),
        SearchEffort.read(step).or(effort),
        expectationsOf(inherits ? root : step));
  }

  private static ScenarioField spelledOut(ScenarioField name) {
    Value step = Value.Dict.EMPTY.with("workflow", name.value());
    return new ScenarioField(name.file(), name.place(), new WrittenValue(step, step));
  }

  private List<Expectation> expectationsOf(ScenarioField owner) {
    return ExpectationReader.read(owner, isOn("allow_missing_relationships"));
  }

  private boolean isOn(String key) {
    return root.get(key).map(ScenarioField::flag).orElse(false);
  }
}
