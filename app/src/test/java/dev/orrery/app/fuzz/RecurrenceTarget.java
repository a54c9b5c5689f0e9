package dev.orrery.app.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.schedule.Timing;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Lines with a rule, a recurrence, weekdays and the first time. Any may be empty. */
final class RecurrenceTarget implements FuzzTarget {
  private static final Instant NOW = Instant.parse("2030-03-30T12:00:00Z");

  @Override
  public void read(String input) {
    List<Optional<String>> lines =
        Stream.of((input + "\n\n\n").split("\n", -1))
            .map(line -> Optional.of(line).filter(text -> !text.isEmpty()))
            .toList();
    lines.get(3).ifPresent(Timing::zoneIn);
    Timing timing =
        new Timing(
            lines.get(3).map(time -> Timing.timeOf(time, NOW)).orElse(NOW),
            Optional.empty(),
            lines.get(1),
            Optional.empty(),
            lines.get(2).map(days -> List.of(days.split(",", -1))).orElse(List.of()),
            lines.get(0));
    assertThat(timing.from(NOW).limit(5).toList())
        .isSorted()
        .doesNotHaveDuplicates()
        .noneMatch(NOW::isAfter);
  }
}
