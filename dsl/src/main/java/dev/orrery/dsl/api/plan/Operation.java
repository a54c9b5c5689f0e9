package dev.orrery.dsl.api.plan;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * An operation that is mapped to a plugin's task.
 *
 * @param inputTypes the declared type of each input that has one
 * @param maxRetries -1 means no limit
 * @param retryAfterTimeout {@code timeout_recoverable}, where the blueprint states it
 */
public record Operation(
    String plugin,
    String task,
    Map<String, Expression> inputs,
    Map<String, String> inputTypes,
    Executor executor,
    Optional<Integer> maxRetries,
    Optional<Duration> retryInterval,
    Optional<Duration> timeout,
    Optional<Boolean> retryAfterTimeout) {
  public Operation {
    inputs = OrderedCopies.copyOf(inputs);
    inputTypes = OrderedCopies.copyOf(inputTypes);
  }

  /** One that runs in the engine, and is retried as the engine's settings say. */
  public static Operation central(
      String plugin, String task, Map<String, Expression> inputs, Optional<Duration> timeout) {
    return new Operation(
        plugin,
        task,
        inputs,
        Map.of(),
        Executor.CENTRAL,
        Optional.empty(),
        Optional.empty(),
        timeout,
        Optional.empty());
  }

  /** The input that lists more of the blueprint's files for an operation, each as {@code path}. */
  public static final String FILES = "tosca.files";

  /** The blueprint's files that it is known to need. */
  public List<String> files() {
    Stream<Expression> listed =
        Stream.ofNullable(inputs.get(FILES))
            .flatMap(list -> list.asList().orElse(List.of()).stream())
            .flatMap(file -> file.asDict().map(fields -> fields.get("path")).stream());
    return Stream.concat(Stream.ofNullable(inputs.get("script_path")), listed)
        .map(path -> path.asWritten().display())
        .toList();
  }

  /** Whether an attempt that timed out is retried. */
  public boolean timeoutRecoverable() {
    return retryAfterTimeout.orElse(false);
  }

  /** The same operation with other inputs. */
  public Operation withInputs(Map<String, Expression> others) {
    return new Operation(
        plugin,
        task,
        others,
        inputTypes,
        executor,
        maxRetries,
        retryInterval,
        timeout,
        retryAfterTimeout);
  }
}
