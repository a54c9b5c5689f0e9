package dev.orrery.testkit;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * What an operation does in a simulation, attempt by attempt. The last part answers every further
 * attempt, unless it says how many {@linkplain #times times}: then the rest succeed. An attempt
 * that runs again after a crash or a conflict gets the same answer again.
 *
 * <pre>{@code
 * failTimes(2).taking(ofSeconds(5)).thenSucceed().setting("port", Value.of(5432))
 * }</pre>
 *
 * <p>Each method that shapes an attempt shapes the last part. A script is immutable.
 */
public final class Script {
  /** Decides an attempt as a plugin would. */
  public interface Action {
    /** May read and write runtime properties. It must not block, or touch the world. */
    Outcome run(Invocation invocation) throws Exception;
  }

  /** Decides an attempt, and acts on the run's own {@link FakeWorld}. */
  public interface WorldAction<W> {
    Outcome run(W world, Invocation invocation) throws Exception;
  }

  /** One of the instances that an operation may write to. */
  public enum End {
    /** The one that runs it. */
    SELF,
    SOURCE,
    TARGET
  }

  record Write(End end, ValuePath path, Expression value) {}

  /**
   * The answer to some attempts in a row.
   *
   * @param times absent for one, or in the last part for all that remain
   * @param action absent for a plain success
   */
  record Part(
      Optional<Integer> times,
      Optional<WorldAction<Worlds>> action,
      Optional<Duration> duration,
      List<Write> writes) {
    Part {
      if (times.orElse(1) < 1) {
        throw new IllegalArgumentException("a part of a script answers at least one attempt");
      }
    }

    static Part of(Optional<WorldAction<Worlds>> action) {
      return new Part(Optional.empty(), action, Optional.empty(), List.of());
    }
  }

  /** Code with no fake world, which may keep state where no copy of a run can follow it. */
  private record AnyCode(Action action) implements WorldAction<Worlds> {
    @Override
    public Outcome run(Worlds worlds, Invocation invocation) throws Exception {
      return action.run(invocation);
    }
  }

  static final String FAILURE = "a scripted failure";

  private final List<Part> parts;

  private Script(List<Part> parts) {
    this.parts = List.copyOf(parts);
  }

  public static Script succeed() {
    return new Script(List.of(Part.of(Optional.empty())));
  }

  /** Succeeds with this result. */
  public static Script returning(Value result) {
    return answering(Outcome.done(result));
  }

  /** Fails in a way that is retried. */
  public static Script fail() {
    return answering(Outcome.failed(FAILURE));
  }

  /** Fails so often, and then does what follows, or succeeds. */
  public static Script failTimes(int times) {
    return fail().times(times);
  }

  /** Fails in a way that is not retried. */
  public static Script abort() {
    return answering(Outcome.aborted(FAILURE));
  }

  public static Script answering(Outcome outcome) {
    return acting((worlds, invocation) -> outcome);
  }

  public static Script doing(Action action) {
    return acting(new AnyCode(action));
  }

  /** Acts on a fake world. A sweep then also crashes the engine between that and the outcome. */
  public static <W> Script doing(FakeWorld<W> world, WorldAction<W> action) {
    return acting((worlds, invocation) -> action.run(worlds.get(world), invocation));
  }

  private static Script acting(WorldAction<Worlds> action) {
    return new Script(List.of(Part.of(Optional.of(action))));
  }

  /** Goes on with another script. */
  public Script then(Script next) {
    return new Script(Stream.concat(parts.stream(), next.parts.stream()).toList());
  }

  public Script thenSucceed() {
    return then(succeed());
  }

  /** Answers this many attempts in a row. */
  public Script times(int times) {
    return shaping(
        last -> new Part(Optional.of(times), last.action(), last.duration(), last.writes()));
  }

  /** Takes this much virtual time. */
  public Script taking(Duration duration) {
    if (duration.isNegative()) {
      throw new IllegalArgumentException("a duration cannot be negative");
    }
    return shaping(
        last -> new Part(last.times(), last.action(), Optional.of(duration), last.writes()));
  }

  /** Sets a runtime property of the instance that runs the operation. */
  public Script setting(String path, Value value) {
    return setting(End.SELF, path, value);
  }

  /**
   * Sets a runtime property.
   *
   * @param path dotted, as in {@code a.b[0].c}
   * @param value may hold calls such as {@code get_attribute}, evaluated when the attempt starts
   */
  public Script setting(End end, String path, Value value) {
    Write write = new Write(end, ValuePath.parse(path), Expression.parse(value));
    List<Write> writes = new ArrayList<>(parts.get(parts.size() - 1).writes());
    writes.add(write);
    return shaping(last -> new Part(last.times(), last.action(), last.duration(), writes));
  }

  private Script shaping(UnaryOperator<Part> change) {
    List<Part> changed = new ArrayList<>(parts);
    changed.set(parts.size() - 1, change.apply(parts.get(parts.size() - 1)));
    return new Script(changed);
  }

  /** The part that answers once so many attempts have been rescheduled. */
  Part partAfter(int rescheduled) {
    long answered = 0;
    List<Part> all = completed();
    for (Part part : all) {
      answered += part.times().orElse(1);
      if (rescheduled < answered) {
        return part;
      }
    }
    return all.get(all.size() - 1);
  }

  private List<Part> completed() {
    return parts.get(parts.size() - 1).times().isPresent() ? thenSucceed().parts : parts;
  }

  boolean mayKeepState() {
    return parts.stream()
        .flatMap(part -> part.action().stream())
        .anyMatch(AnyCode.class::isInstance);
  }

  Stream<Duration> durations() {
    return parts.stream().flatMap(part -> part.duration().stream());
  }

  Stream<Write> writes() {
    return parts.stream().flatMap(part -> part.writes().stream());
  }

  /** How many retries it takes to reach the last part. */
  long retriesNeeded() {
    return completed().stream().mapToLong(part -> part.times().orElse(1)).sum() - 1;
  }
}
