package dev.orrery.engine.cron;

import static dev.orrery.engine.cron.RecurrenceRule.Part.BYHOUR;
import static dev.orrery.engine.cron.RecurrenceRule.Part.BYMINUTE;
import static dev.orrery.engine.cron.RecurrenceRule.Part.BYSECOND;
import static dev.orrery.engine.cron.RecurrenceRule.Part.BYSETPOS;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the wall clock reads when a rule is due, with no regard to its count or its end. */
final class RuleTimes {
  private static final int MINUTE = 60;
  private static final int HOUR = 3600;
  private static final int DAY = 86_400;

  private final RecurrenceRule rule;

  /** The seconds in the rule's unit, or in a day if the unit is longer. */
  private final int unit;

  /** The seconds into one such unit at which it is due. */
  private final List<Integer> offsets = new ArrayList<>();

  RuleTimes(RecurrenceRule rule) {
    this.rule = rule;
    this.unit = (int) Math.min(DAY, rule.frequency().getDuration().toSeconds());
    LocalDateTime first = rule.first();
    for (int hour : within(BYHOUR, HOUR, first.getHour())) {
      for (int minute : within(BYMINUTE, MINUTE, first.getMinute())) {
        for (int second : within(BYSECOND, 1, first.getSecond())) {
          offsets.add(hour * HOUR + minute * MINUTE + second);
        }
      }
    }
  }

  /** A part that is finer than the unit adds times. Any other only picks among the units. */
  private Collection<Integer> within(RecurrenceRule.Part part, int seconds, int ofFirst) {
    if (seconds >= unit) {
      return List.of(0);
    }
    return rule.has(part) ? rule.numbersOf(part) : List.of(ofFirst);
  }

  /** In order. */
  Stream<LocalDateTime> from(LocalDateTime wanted) {
    LocalDateTime from = wanted.isBefore(rule.first()) ? rule.first() : wanted;
    Stream<List<LocalDate>> periods = new RuleDays(rule).byPeriodFrom(from.toLocalDate());
    if (rule.repeatsWithinADay()) {
      return withinDays(periods.map(days -> days.get(0)), from);
    }
    return periods
        .flatMap(days -> ofPeriod(days, from.toLocalDate()))
        .filter(time -> !time.isBefore(from));
  }

  private Stream<LocalDateTime> ofPeriod(List<LocalDate> days, LocalDate from) {
    int perDay = offsets.size();
    int past = (int) days.stream().filter(from::isAfter).count() * perDay;
    return chosen(
        past, days.size() * perDay, i -> at(days.get(i / perDay), offsets.get(i % perDay)));
  }

  private Stream<LocalDateTime> withinDays(Stream<LocalDate> days, LocalDateTime from) {
    List<Integer> kept = chosen(0, offsets.size(), offsets::get).toList();
    if (kept.isEmpty()) {
      return Stream.empty();
    }
    // Which of a day's units the interval meets follows from one remainder.
    Map<Integer, List<Integer>> byRemainder = new HashMap<>();
    for (int second = 0; second < DAY; second += unit) {
      if (allowsUnitAt(second)) {
        byRemainder
            .computeIfAbsent(second / unit % rule.interval(), any -> new ArrayList<>())
            .add(second);
      }
    }
    LocalDateTime origin = rule.first().truncatedTo(rule.frequency());
    return days.flatMap(
            day -> {
              long ahead = ChronoUnit.SECONDS.between(day.atStartOfDay(), origin) / unit;
              return byRemainder
                  .getOrDefault(Math.floorMod(ahead, rule.interval()), List.of())
                  .stream()
                  .flatMap(second -> kept.stream().map(offset -> at(day, second + offset)));
            })
        .filter(time -> !time.isBefore(from));
  }

  private boolean allowsUnitAt(int second) {
    return rule.allows(BYHOUR, second / HOUR)
        && (unit > MINUTE || rule.allows(BYMINUTE, second % HOUR / MINUTE))
        && (unit > 1 || rule.allows(BYSECOND, second % MINUTE));
  }

  /** Of a period's times from an index on, those that BYSETPOS asks for. */
  private <T> Stream<T> chosen(int first, int size, IntFunction<T> time) {
    IntStream indexes =
        rule.has(BYSETPOS)
            ? rule.numbersOf(BYSETPOS).stream()
                .mapToInt(position -> position > 0 ? position - 1 : size + position)
                .filter(index -> index >= first && index < size)
                .distinct()
                .sorted()
            : IntStream.range(first, size);
    return indexes.mapToObj(time);
  }

  private static LocalDateTime at(LocalDate day, int second) {
    return day.atTime(LocalTime.ofSecondOfDay(second));
  }
}
