package dev.orrery.testkit;

import dev.orrery.api.InvalidInput;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.Compilation;
import dev.orrery.dsl.api.Values;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.spi.plugin.Outcome;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Reads a scenario file, which says in YAML what a test would say to a {@link Simulation}. */
final class ScenarioReader {
  private static final List<String> ATTEMPT_KEYS =
      List.of(
          "outcome",
          "message",
          "retry_after",
          "returns",
          "times",
          "duration",
          "set",
          "set_on_source",
          "set_on_target");
  private static final Map<Script.End, String> WRITE_KEYS =
      Map.of(
          Script.End.SELF,
          "set",
          Script.End.SOURCE,
          "set_on_source",
          Script.End.TARGET,
          "set_on_target");

  private ScenarioReader() {}

  /**
   * What the file does to a simulation.
   *
   * @throws Refusal naming the place, if the file is wrong
   */
  static Function<Simulation, Simulation> read(Path file) {
    Compilation<Value> read = Values.read(file);
    ScenarioField root =
        new ScenarioField(
            file, "", read.result().orElseThrow(() -> new InvalidInput(read.diagnostics())));
    root.allow(List.of("usual_duration", "operations", "crashes"));
    List<UnaryOperator<Simulation>> changes = new ArrayList<>();
    root.get("usual_duration")
        .map(ScenarioField::duration)
        .ifPresent(usual -> changes.add(it -> it.usualDuration(usual)));
    root.items("operations").forEach(operation -> changes.add(rule(operation)));
    root.items("crashes").forEach(crash -> changes.add(crash(crash)));
    return simulation -> {
      Simulation changed = simulation;
      for (UnaryOperator<Simulation> change : changes) {
        changed = change.apply(changed);
      }
      return changed;
    };
  }

  private static UnaryOperator<Simulation> rule(ScenarioField rule) {
    List<ScenarioField> attempts = rule.items("attempts");
    List<String> others = attempts.isEmpty() ? ATTEMPT_KEYS : List.of();
    rule.allow(Stream.concat(Stream.of("node", "operation", "attempts"), others.stream()).toList());
    attempts.forEach(attempt -> attempt.allow(ATTEMPT_KEYS));
    Script script =
        attempts.stream()
            .map(ScenarioReader::attempt)
            .reduce(Script::then)
            .orElseGet(() -> attempt(rule));
    String node = rule.require("node").text();
    String operation = rule.require("operation").text();
    return simulation -> simulation.on(node, operation, script);
  }

  private static Script attempt(ScenarioField attempt) {
    Script script = outcome(attempt);
    script = attempt.get("times").map(ScenarioField::count).map(script::times).orElse(script);
    script =
        attempt.get("duration").map(ScenarioField::duration).map(script::taking).orElse(script);
    for (Script.End end : Script.End.values()) {
      Optional<ScenarioField> writes = attempt.get(Objects.requireNonNull(WRITE_KEYS.get(end)));
      for (var write : writes.map(ScenarioField::entries).orElse(Map.of()).entrySet()) {
        script = script.setting(end, write.getKey(), write.getValue());
      }
    }
    return script;
  }

  private static Script outcome(ScenarioField attempt) {
    String outcome = attempt.get("outcome").map(ScenarioField::text).orElse("succeed");
    String message = attempt.get("message").map(ScenarioField::text).orElse(Script.FAILURE);
    Optional<Duration> retryAfter = attempt.get("retry_after").map(ScenarioField::duration);
    List<String> meaningless =
        switch (outcome) {
          case "succeed" -> List.of("message", "retry_after");
          case "fail", "retry" -> List.of("returns");
          case "abort" -> List.of("returns", "retry_after");
          default ->
              throw attempt.require("outcome").wrong("must be succeed, fail, retry or abort");
        };
    for (String key : meaningless) {
      if (attempt.get(key).isPresent()) {
        throw attempt.require(key).wrong("does not go with the outcome " + outcome);
      }
    }
    return switch (outcome) {
      case "fail" -> Script.answering(new Outcome.Failed(message, retryAfter));
      case "retry" -> Script.answering(new Outcome.Retry(message, retryAfter));
      case "abort" -> Script.answering(Outcome.aborted(message));
      default ->
          attempt
              .get("returns")
              .map(ScenarioField::value)
              .map(Script::returning)
              .orElse(Script.succeed());
    };
  }

  private static UnaryOperator<Simulation> crash(ScenarioField crash) {
    if (crash.get("after_write").isPresent()) {
      crash.allow(List.of("after_write"));
      int write = crash.require("after_write").count();
      return simulation -> simulation.crashAfterWrite(write);
    }
    boolean during = crash.get("during").isPresent();
    crash.allow(
        during ? List.of("node", "during") : List.of("node", "after", "during", "after_write"));
    String node = crash.require("node").text();
    String operation = crash.require(during ? "during" : "after").text();
    return simulation ->
        during ? simulation.crashDuring(node, operation) : simulation.crashAfter(node, operation);
  }
}
