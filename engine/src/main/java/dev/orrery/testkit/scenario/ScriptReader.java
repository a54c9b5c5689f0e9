package dev.orrery.testkit.scenario;

import dev.orrery.spi.plugin.Outcome;
import dev.orrery.testkit.Script;
import dev.orrery.testkit.SimulatedRun;
import dev.orrery.testkit.Simulation;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Reads what a scenario says about operations and crashes. */
final class ScriptReader {
  /**
   * One item of {@code operations} or {@code crashes}.
   *
   * @param missedIn whether a run never came to the crash, or to the failure that this scripts
   */
  record Entry(
      ScenarioField field, UnaryOperator<Simulation> change, Predicate<SimulatedRun> missedIn) {
    static Entry ofCrash(ScenarioField field, UnaryOperator<Simulation> change, String moment) {
      return new Entry(field, change, run -> run.missedFaults().contains("crash " + moment));
    }
  }

  private static final String FAILURE = "a scripted failure";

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

  private ScriptReader() {}

  /** The entries of a whole file, or of one of its workflows. */
  static List<Entry> entriesOf(ScenarioField owner) {
    return Stream.concat(
            owner.items("operations").stream().map(ScriptReader::rule),
            owner.items("crashes").stream().map(ScriptReader::crash))
        .toList();
  }

  static Simulation apply(List<Entry> entries, Simulation simulation) {
    Simulation changed = simulation;
    for (Entry entry : entries) {
      changed = entry.change().apply(changed);
    }
    return changed;
  }

  private static Entry rule(ScenarioField rule) {
    List<ScenarioField> attempts = rule.items("attempts");
    List<String> others = attempts.isEmpty() ? ATTEMPT_KEYS : List.of();
    rule.allow(
        Stream.concat(Stream.of("node", "operation", "safe_to_repeat", "attempts"), others.stream())
            .toList());
    attempts.forEach(attempt -> attempt.allow(ATTEMPT_KEYS));
    Script script =
        attempts.stream()
            .map(ScriptReader::attempt)
            .reduce(Script::then)
            .orElseGet(() -> attempt(rule));
    String node = rule.require("node").text();
    String operation = rule.require("operation").text();
    boolean fails =
        Stream.concat(Stream.of(rule), attempts.stream())
            .flatMap(each -> each.get("outcome").stream())
            .anyMatch(outcome -> !outcome.text().equals("succeed"));
    Predicate<SimulatedRun> missed = run -> fails && !run.ran(node, operation);
    Optional<ScenarioField> repeatable = rule.get("safe_to_repeat");
    if (repeatable.isEmpty()) {
      return new Entry(rule, it -> it.on(node, operation, script), missed);
    }
    if (repeatable.get().flag()) {
      throw repeatable.get().wrong("can only be false: any other operation counts as safe");
    }
    // An entry that says nothing else leaves the operation's script or plugin as it is.
    boolean scripts =
        !attempts.isEmpty() || ATTEMPT_KEYS.stream().anyMatch(key -> rule.get(key).isPresent());
    return new Entry(
        rule,
        it -> (scripts ? it.on(node, operation, script) : it).unsafeToRepeat(node, operation),
        missed);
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
    String message = attempt.get("message").map(ScenarioField::text).orElse(FAILURE);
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

  private static Entry crash(ScenarioField crash) {
    if (crash.get("after_write").isPresent()) {
      crash.allow(List.of("after_write"));
      int write = crash.require("after_write").count();
      return Entry.ofCrash(crash, it -> it.crashAfterWrite(write), "after write " + write);
    }
    boolean during = crash.get("during").isPresent();
    crash.allow(
        during ? List.of("node", "during") : List.of("node", "after", "during", "after_write"));
    String node = crash.require("node").text();
    String operation = crash.require(during ? "during" : "after").text();
    return Entry.ofCrash(
        crash,
        it -> during ? it.crashDuring(node, operation) : it.crashAfter(node, operation),
        (during ? "during " : "after ") + node + "." + operation);
  }
}
