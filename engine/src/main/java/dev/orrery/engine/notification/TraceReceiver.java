package dev.orrery.engine.notification;

import dev.orrery.dsl.api.support.LruMap;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.runtime.NotificationSettings;
import dev.orrery.engine.store.journal.EventCodec;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.storage.Journal;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.SealedAct;
import io.opentelemetry.proto.trace.v1.Span;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Sends a span for each attempt and each run of an execution, as its end is read. */
final class TraceReceiver implements Receiver {
  private static final int REMEMBERED_ATTEMPTS = 10_000;
  private static final String RESUMED = EventCodec.nameOf(DeploymentEvent.ExecutionResumed.class);

  private final NotificationSettings.Collector collector;
  private final Journal journal;
  private final History history;
  private final DeploymentStates states;
  private final WebPoster poster;

  /** The latest start in each instance's stream. */
  private final Map<String, InstanceEvent.OperationStarted> starts =
      new LruMap<>(REMEMBERED_ATTEMPTS);

  TraceReceiver(
      NotificationSettings.Collector collector, NotificationStore store, WebPoster poster) {
    this.collector = collector;
    this.journal = store.journal();
    this.history = store.history();
    this.states = store.newStates();
    this.poster = poster;
  }

  @Override
  public Deliveries next(long after, long upTo) {
    List<JournalRow> rows = journal.rows(after, upTo);
    long end = rows.isEmpty() ? upTo : rows.get(rows.size() - 1).position();
    List<Span> spans = new ArrayList<>();
    for (JournalRow row : rows) {
      if (!SealedAct.isActStream(row.stream())) {
        (StreamNames.instanceOf(row.stream()).isPresent() ? ofAttempt(row) : ofExecution(row))
            .ifPresent(spans::add);
      }
    }
    return new Deliveries(
        spans.isEmpty() ? List.of() : List.of(new Delivery(end, () -> send(spans))), end);
  }

  private void send(List<Span> spans) throws IOException {
    Map<String, String> headers = new HashMap<>(collector.headers());
    headers.put("Content-Type", "application/x-protobuf");
    poster.post(collector.url(), headers, OtlpSpans.request(collector.serviceName(), spans));
  }

  private Optional<Span> ofExecution(JournalRow row) {
    return states
        .at(row)
        .filter(each -> each.event() instanceof DeploymentEvent.ExecutionEnded)
        .map(
            ended ->
                OtlpSpans.ofExecution(
                    ended.after(), startOfRun(ended.after().latest().orElseThrow(), row)));
  }

  private Instant startOfRun(Execution execution, JournalRow end) {
    return execution.run().resumes() == 0
        ? execution.startedAt()
        : journal
            .lastBefore(end.position(), end.stream(), RESUMED)
            .map(row -> JournalEntry.read(row).time())
            .orElse(execution.startedAt());
  }

  private Optional<Span> ofAttempt(JournalRow row) {
    Object event = JournalEntry.read(row).event();
    if (event instanceof InstanceEvent.OperationStarted started) {
      starts.put(row.stream(), started);
    }
    return event instanceof InstanceEvent.Ending ending
        ? startOf(ending, row)
            .flatMap(
                start -> states.around(row).map(state -> OtlpSpans.ofAttempt(state, start, ending)))
        : Optional.empty();
  }

  /** It is looked up if another attempt has started since, or the leader has changed. */
  private Optional<InstanceEvent.OperationStarted> startOf(
      InstanceEvent.Ending ending, JournalRow end) {
    InstanceEvent.OperationStarted known = starts.get(end.stream());
    if (known != null && known.attempt().equals(ending.attempt())) {
      return Optional.of(known);
    }
    for (long sequence = end.sequence() - 1; sequence > 0; sequence--) {
      Optional<JournalRow> row = history.next(end.stream(), sequence - 1);
      if (row.isEmpty() || row.get().sequence() != sequence) {
        break;
      }
      if (JournalEntry.read(row.get()).event() instanceof InstanceEvent.OperationStarted started
          && started.attempt().equals(ending.attempt())) {
        return Optional.of(started);
      }
    }
    return Optional.empty();
  }
}
