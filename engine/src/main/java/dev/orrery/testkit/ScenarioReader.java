package dev.orrery.testkit;

import dev.orrery.api.InvalidInput;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.Values;
import dev.orrery.spi.plugin.Outcome;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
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

  private ScenarioReader() {}

  /**
   * The simulation, with what the file says.
   *
   * @throws Refusal naming the place, if the file is wrong
   */
  static Simulation applyTo(Simulation simulation, Path file) {

    ScenarioField root = new ScenarioField(file, "", InvalidInput.requireValid(Values.read(file)));
    root.allow(List.of("usual_duration", "operations", "crashes"));
    Simulation changed =
        root.get("usual_duration")
            .map(ScenarioField::duration)
            .map(simulation::usualDuration)
            .orElse(simulation);
    for (ScenarioField rule : root.items("operations")) {
      changed = withRule(changed, rule);
    }
    for (ScenarioField crash : root.items("crashes")) {
      changed = withCrash(changed, crash);
    }
    return changed;
  }

  private static Simulation withRule(Simulation simulation, ScenarioField rule) {
    List<ScenarioField> attempts = rule.items("attempts");
    List<String> others = attempts.isEmpty() ? ATTEMPT_KEYS : List.of();
    rule.allow(Stream.concat(Stream.of("node", "operation", "attempts"), others.stream()).toList());
    attempts.forEach(attempt -> attempt.allow(ATTEMPT_KEYS));
    Script script =
        attempts.stream()
            .map(ScenarioReader::attempt)
            .reduce(Script::then)
            .orElseGet(() -> attempt(rule));
    return simulation.on(rule.require("node").text(), rule.require("operation").text(), script);
  }

  private static Script attempt(ScenarioField attempt) {
    Script script = outcome(attempt);
    script = attempt.get("times").map(ScenarioField::count).map(script::times).orElse(script);
    script =
        attempt.get("duration").map(ScenarioField::duration).map(script::taking).orElse(script);
    for (Script.End end : Script.End.values()) {
      String key = end == Script.End.SELF ? "set" : "set_on_" + end.name().toLowerCase(Locale.ROOT);
      for (var write : attempt.get(key).map(ScenarioField::entries).orElse(Map.of()).entrySet()) {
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
          attempt.get("returns").map(it -> Script.returning(it.value())).orElse(Script.succeed());
    };
  }

  private static Simulation withCrash(Simulation simulation, ScenarioField crash) {
    if (crash.get("after_write").isPresent()) {
      crash.allow(List.of("after_write"));
      return simulation.crashAfterWrite(crash.require("after_write").count());
    }
    boolean during = crash.get("during").isPresent();
    crash.allow(
        during ? List.of("node", "during") : List.of("node", "after", "during", "after_write"));
    String node = crash.require("node").text();
    String operation = crash.require(during ? "during" : "after").text();
    return during
        ? simulation.crashDuring(node, operation)
        : simulation.crashAfter(node, operation);
  }
}
