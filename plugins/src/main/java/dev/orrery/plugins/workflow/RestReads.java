package dev.orrery.plugins.workflow;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.plugins.ctx.CtxArguments;
import dev.orrery.plugins.ctx.CtxException;
import dev.orrery.plugins.ctx.RestCalls;
import dev.orrery.spi.rest.RestRequest;
import dev.orrery.spi.rest.RestResponse;
import dev.orrery.spi.workflow.SecretGuard;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The answers to a script's GET requests. A phase's memo holds those since the phase before: for
 * each request a list of runs, each an answer and how often it came. So a poll costs nothing while
 * its answer stays the same.
 */
final class RestReads {
  private static final int MOST_MEBIBYTES = 64;

  private record Run(Value answer, int times) {}

  private final SecretGuard guard;
  private final Map<String, List<Run>> news = new LinkedHashMap<>();
  private final Map<String, Integer> replayed = new HashMap<>();
  private long size;

  RestReads(SecretGuard guard) {
    this.guard = guard;
  }

  /**
   * The answer, as it may be stored.
   *
   * @param before what the next phase's memo holds, if an earlier run has come that far
   */
  Value read(RestRequest request, Optional<Value.Dict> before, WorkflowContext context) {
    String key =
        "GET " + JournaledWait.digestOf(request.path() + " " + new TreeMap<>(request.query()));
    if (before.flatMap(it -> it.get(key)).orElse(null) instanceof Value.Items runs) {
      return nth(runs, replayed.merge(key, 1, Integer::sum));
    }
    Value answer = storable(context.rest(request), guard);
    List<Run> runs = news.computeIfAbsent(key, any -> new ArrayList<>());
    int last = runs.size() - 1;
    if (last >= 0 && runs.get(last).answer().equals(answer)) {
      runs.set(last, new Run(answer, runs.get(last).times() + 1));
      return answer;
    }
    size += ValueJson.write(answer).length();
    if (size > MOST_MEBIBYTES << 20) {
      throw new CtxException(
          "a workflow can read %d MiB of different answers between two waits: ask for fewer fields with _include"
              .formatted(MOST_MEBIBYTES));
    }
    runs.add(new Run(answer, 1));
    return answer;
  }

  /** The script's answer, with its sensitive parts encrypted, and known to the guard. */
  static Value storable(RestResponse response, SecretGuard guard) {
    Value answer = RestCalls.answerOf(response);
    var unused = guard.reveal(answer);
    return guard.conceal(answer);
  }

  /** The last answer stands for all later ones, as a loop with a deadline may ask more often. */
  private static Value nth(Value.Items runs, int number) {
    Value answer = Value.none();
    int left = number;
    for (int i = 0; i < runs.values().size() && left > 0; i++) {
      CtxArguments run = CtxArguments.in(runs.values().get(i));
      answer = run.dict("answer");
      left -= run.integer("times");
    }
    return answer;
  }

  /** What the next phase's memo must hold. */
  Value.Dict news() {
    Map<String, Value> stored = new LinkedHashMap<>();
    news.forEach(
        (key, runs) -> stored.put(key, Value.Items.of(runs.stream().map(RestReads::stored))));
    return new Value.Dict(stored);
  }

  private static Value stored(Run run) {
    return Value.Dict.EMPTY.with("answer", run.answer()).with("times", Value.of(run.times()));
  }

  /** Goes past a phase. */
  void pass() {
    news.clear();
    replayed.clear();
    size = 0;
  }
}
