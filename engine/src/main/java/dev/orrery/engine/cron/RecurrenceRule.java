package dev.orrery.engine.cron;

import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A recurrence rule of RFC 5545.
 *
 * @param start the wall clock of its zone gives the rule's days and hours
 * @param limits the numbers that each part allows. A part that is missing allows any
 */
record RecurrenceRule(
    ZonedDateTime start,
    ChronoUnit frequency,
    int interval,
    Optional<Integer> count,
    Optional<ZonedDateTime> until,
    DayOfWeek weekStart,
    Set<Weekday> weekdays,
    Map<Part, Set<Integer>> limits) {

  /** The parts that list numbers. A negative one counts from the end. */
  enum Part {
    BYSECOND(0, 59),
    BYMINUTE(0, 59),
    BYHOUR(0, 23),
    BYMONTHDAY(-31, 31),
    BYYEARDAY(-366, 366),
    BYWEEKNO(-53, 53),
    BYMONTH(1, 12),
    BYSETPOS(-366, 366);

    private final int least;
    private final int most;

    Part(int least, int most) {
      this.least = least;
      this.most = most;
    }

    boolean takes(int number) {
      return number >= least && number <= most && (number != 0 || least == 0);
    }
  }

  /** The nth such day of the month or the year; each of them, if n is 0. */
  record Weekday(int n, DayOfWeek day) {}

  LocalDateTime first() {
    return start.toLocalDateTime();
  }

  boolean has(Part part) {
    return limits.containsKey(part);
  }

  Set<Integer> numbersOf(Part part) {
    return limits.getOrDefault(part, Set.of());
  }

  boolean allows(Part part, int number) {
    return !has(part) || numbersOf(part).contains(number);
  }

  /** Whether the part allows this one of so many, counted from either end. */
  boolean allows(Part part, int number, int of) {
    return allows(part, number) || allows(part, number - of - 1);
  }

  boolean repeatsWithinADay() {
    return frequency.compareTo(ChronoUnit.DAYS) < 0;
  }
}
