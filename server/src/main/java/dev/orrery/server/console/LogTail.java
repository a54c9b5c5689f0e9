package dev.orrery.server.console;

import dev.orrery.api.Activity;
import dev.orrery.api.LogLevel;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.route.RequestFields;
import dev.orrery.rest.view.JsonBuilder;
import dev.orrery.rest.view.JsonViews;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.lang3.Strings;

/** Keeps the last of the lines that fit a request's filters, and counts them all. */
final class LogTail {
  private static final int MOST = 500;

  private final LogLevel least;
  private final String instance;
  private final String search;
  private final Predicate<Activity> kind;
  private final Deque<Activity> last = new ArrayDeque<>();
  private long total;

  LogTail(RequestFields fields) {
    String level = fields.text("level").orElse("info");
    least =
        Stream.of(LogLevel.values())
            .filter(each -> each.label().equals(level))
            .findFirst()
            .orElseThrow(() -> ApiError.bad("'level' must be debug, info, warning or error"));
    instance = fields.text("instance").orElse("").strip();
    search = fields.text("search").orElse("");
    kind = fields.text("only").map(LogTail::only).orElse(any -> true);
  }

  private static Predicate<Activity> only(String kind) {
    return switch (kind) {
      case "output" -> Activity::isLogLine;
      case "events" -> line -> !line.isLogLine();
      default -> throw ApiError.bad("'only' must be output or events");
    };
  }

  void offer(Activity line) {
    if (line.level().compareTo(least) >= 0
        && kind.test(line)
        && line.instanceId().orElse("").startsWith(instance)
        && Strings.CI.contains(line.message(), search)) {
      total++;
      last.addLast(line);
      if (last.size() > MOST) {
        last.removeFirst();
      }
    }
  }

  Value json() {
    return new JsonBuilder()
        .number("total", total)
        .list("items", List.copyOf(last), JsonViews.event()::of)
        .build();
  }
}
