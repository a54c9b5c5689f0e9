package dev.orrery.persistence;

import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.DeploymentState;
import dev.orrery.api.DeploymentSummary;
import dev.orrery.api.Digest;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.Label;
import dev.orrery.api.LogLevel;
import dev.orrery.api.OperationFailure;
import dev.orrery.api.OperationRef;
import dev.orrery.api.Side;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.Listing;
import dev.orrery.spi.storage.LogLine;
import dev.orrery.spi.storage.Storage;
import dev.orrery.spi.storage.StoredEvent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Things to store. */
final class SampleRows {
  static final String KEY = "0123456789abcdef01234567";
  static final String OTHER_KEY = "0123456789abcdef01234568";
  static final String AWKWARD = "'; -- \"é\" \\ 雪 🪐 %_\n";
  static final Instant NOON = Instant.parse("2025-03-04T12:00:00.123Z");
  static final OperationRef CREATE =
      new OperationRef("web_1", "lifecycle.create", Optional.empty());
  static final OperationRef LINK =
      new OperationRef(
          AWKWARD, "establish", Optional.of(new OperationRef.Across(2, "db_1", Side.TARGET)));

  private SampleRows() {}

  static StoredEvent event(int number, Listing... listings) {
    return new StoredEvent("counted", "{\"number\":" + number + "}", List.of(listings));
  }

  static List<StoredEvent> events(int count) {
    return IntStream.rangeClosed(1, count).mapToObj(SampleRows::event).toList();
  }

  static List<JournalRow> rows(Storage storage, String key, long afterPosition) {
    List<JournalRow> rows = new ArrayList<>();
    storage.history().readDeployment(key, afterPosition, rows::add);
    return rows;
  }

  static BlueprintInfo blueprint(String id, Optional<String> text) {
    return new BlueprintInfo(
        id, "main.yaml", text, Digest.of(new byte[1]), Digest.of(new byte[2]), text, "ada", NOON);
  }

  static DeploymentSummary deployment(String id, DeploymentState state) {
    return new DeploymentSummary(
        infoOf(id, state),
        Digest.of(new byte[0]),
        Optional.of(ExecutionStatus.FAILED).filter(any -> state != DeploymentState.CREATED));
  }

  private static DeploymentInfo infoOf(String id, DeploymentState state) {
    return new DeploymentInfo(
        id,
        "shop",
        AWKWARD,
        List.of(new Label("team", "it's \"blue\", é")),
        state,
        AWKWARD,
        NOON,
        NOON.plusMillis(1));
  }

  static ExecutionInfo execution(String id, String deploymentId, ExecutionStatus status) {
    boolean failed = status == ExecutionStatus.FAILED;
    Value.Dict parameters =
        (Value.Dict) ValueJson.parse("{\"z\":[1,2.0,NaN,null],\"a\":123456789012345678901234}");
    return new ExecutionInfo(
        id,
        deploymentId,
        "shop",
        "install",
        parameters.with(AWKWARD, Value.of(AWKWARD)),
        status,
        failed ? Optional.of(AWKWARD) : Optional.empty(),
        failed
            ? List.of(new OperationFailure(CREATE, AWKWARD), new OperationFailure(LINK, ""))
            : List.of(),
        "ada",
        Optional.of("cause of " + id),
        NOON,
        Optional.of(NOON.plusMillis(1)),
        status.hasEnded() ? Optional.of(NOON.plusMillis(7)) : Optional.empty());
  }

  static LogLine line(String executionId, OperationRef operation, String message) {
    return new LogLine(
        NOON, "shop", executionId, Optional.of(operation), LogLevel.WARNING, message);
  }
}
