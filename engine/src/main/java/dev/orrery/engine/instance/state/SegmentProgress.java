package dev.orrery.engine.instance.state;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.orrery.api.OperationRef;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.spi.plugin.Cursor;
import java.time.Instant;
import java.util.Optional;
import org.pcollections.PMap;
import org.pcollections.TreePMap;

/**
 * How far an instance is in one segment: its own, or a source's whose target side it runs.
 *
 * @param step the first step that is not done
 * @param attempts how many attempts at that step have started
 * @param retries how many of them count against the retry limit
 * @param waitingSince when this try first had to wait
 * @param operation what the latest attempt ran
 * @param results by step, each failure and each result other than null
 */
public record SegmentProgress(
    int step,
    Status status,
    int attempts,
    int retries,
    Optional<Instant> waitingSince,
    Optional<OperationRef> operation,
    PMap<Integer, AttemptResult> results) {

  public static final SegmentProgress NONE =
      new SegmentProgress(
          0, new Ready(), 0, 0, Optional.empty(), Optional.empty(), TreePMap.empty());

  /** What became of the current step. */
  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "is")
  @JsonSubTypes({
    @JsonSubTypes.Type(value = Ready.class, name = "ready"),
    @JsonSubTypes.Type(value = Running.class, name = "running"),
    @JsonSubTypes.Type(value = Waiting.class, name = "waiting"),
    @JsonSubTypes.Type(value = Awaiting.class, name = "awaiting"),
    @JsonSubTypes.Type(value = Interrupted.class, name = "interrupted"),
    @JsonSubTypes.Type(value = Failed.class, name = "failed")
  })
  public sealed interface Status {}

  /** It has not begun. */
  public record Ready() implements Status {}

  /** An attempt has started, and has no outcome. */
  public record Running() implements Status {}

  /** It will be retried. */
  public record Waiting(Instant until) implements Status {}

  /** It runs again at that time, or at a seal after the cursor. */
  public record Awaiting(Instant until, Optional<Cursor> cursor) implements Status {}

  /** Its attempt was cut off. */
  public record Interrupted() implements Status {}

  /** It has failed for good. */
  public record Failed() implements Status {}

  /** This progress, or a fresh start at {@code index} if that lies ahead. */
  public SegmentProgress from(int index) {
    return index <= step
        ? this
        : new SegmentProgress(index, new Ready(), 0, 0, Optional.empty(), operation, results);
  }

  SegmentProgress nextStep() {
    return from(step + 1);
  }

  SegmentProgress with(Status changed) {
    return new SegmentProgress(step, changed, attempts, retries, waitingSince, operation, results);
  }

  SegmentProgress running(int attempt, OperationRef started) {
    return new SegmentProgress(
        step, new Running(), attempt, retries, waitingSince, Optional.of(started), results);
  }

  SegmentProgress awaiting(Instant since, Awaiting awaiting) {
    return new SegmentProgress(
        step, awaiting, attempts, retries, Optional.of(since), operation, results);
  }

  SegmentProgress retried() {
    return new SegmentProgress(
        step, status, attempts, retries + 1, Optional.empty(), operation, results);
  }

  SegmentProgress noting(AttemptResult result) {
    return new SegmentProgress(
        step, status, attempts, retries, waitingSince, operation, results.plus(step, result));
  }

  /** The result of a step that has ended. */
  public AttemptResult resultOf(int index) {
    return results.getOrDefault(index, new AttemptResult.Succeeded(Value.none()));
  }
}
