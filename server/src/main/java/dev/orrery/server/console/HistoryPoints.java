package dev.orrery.server.console;

import dev.orrery.api.Activity;
import dev.orrery.api.LogLevel;
import dev.orrery.api.audit.Audit;
import dev.orrery.api.audit.AuditEvent;
import dev.orrery.api.audit.EventFilter;
import dev.orrery.api.audit.Moment;
import dev.orrery.api.schedule.Timing;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.view.AuditViews;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Moments in a history: those that a request names, and those that the console's slider shows. */
public final class HistoryPoints {
  private static final int MOST = 1000;

  private HistoryPoints() {}

  /** A position, a time, {@code first} or {@code latest}. */
  public static Moment named(String text) {
    return switch (text) {
      case "first" -> Moment.first();
      case "latest" -> Moment.latest();
      default ->
          text.matches("[0-9]{1,18}") ? Moment.at(Long.parseLong(text)) : Moment.at(time(text));
    };
  }

  public static Instant time(String text) {
    return Timing.timeOf(text, Instant.now());
  }

  /** The events that show in a drawing or a log. Of too many, an even sample. */
  public static Value sliderStops(Audit audit) {
    EvenSample kept = new EvenSample();
    audit.events(
        EventFilter.ALL,
        event -> {
          Activity activity = event.activity();
          if (activity.state().isPresent() || activity.level() != LogLevel.DEBUG) {
            kept.offer(event);
          }
        });
    return AuditViews.event()
        .only("position", "time", "node_instance_id", "operation", "message")
        .ofAll(kept.events);
  }

  /** When it is full, it drops every second event, and from then on keeps half as many. */
  private static final class EvenSample {
    private List<AuditEvent> events = new ArrayList<>();
    private long seen;
    private long stride = 1;

    void offer(AuditEvent event) {
      if (seen++ % stride == 0) {
        if (events.size() == MOST) {
          events =
              new ArrayList<>(
                  IntStream.range(0, MOST / 2).map(i -> 2 * i).mapToObj(events::get).toList());
          stride *= 2;
        }
        events.add(event);
      }
    }
  }
}
