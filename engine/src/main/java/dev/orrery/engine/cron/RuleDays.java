package dev.orrery.engine.cron;

import static dev.orrery.engine.cron.RecurrenceRule.Part.BYMONTH;
import static dev.orrery.engine.cron.RecurrenceRule.Part.BYMONTHDAY;
import static dev.orrery.engine.cron.RecurrenceRule.Part.BYWEEKNO;
import static dev.orrery.engine.cron.RecurrenceRule.Part.BYYEARDAY;

import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.time.temporal.TemporalField;
import java.time.temporal.WeekFields;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The days on which a rule may be due. */
record RuleDays(RecurrenceRule rule) {
  private static final LocalDate END = LocalDate.of(10_000, 1, 1);
  private static final int DAYS_OF_A_FIRST_WEEK = 4;

  /**
   * Those of each year, month, week or day that it repeats in, from the one that holds this day.
   */
  Stream<List<LocalDate>> byPeriodFrom(LocalDate from) {
    ChronoUnit unit = rule.repeatsWithinADay() ? ChronoUnit.DAYS : rule.frequency();
    long step = rule.repeatsWithinADay() ? 1 : rule.interval();
    LocalDate first = rule.first().toLocalDate();
    LocalDate origin =
        switch (unit) {
          case YEARS -> first.withDayOfYear(1);
          case MONTHS -> first.withDayOfMonth(1);
          case WEEKS -> first.with(TemporalAdjusters.previousOrSame(rule.weekStart()));
          default -> first;
        };
    return LongStream.rangeClosed(
            Math.max(0, unit.between(origin, from) / step), unit.between(origin, END) / step)
        .mapToObj(index -> origin.plus(index * step, unit))
        .map(
            begin ->
                begin
                    .datesUntil(begin.plus(1, unit))
                    // For BYSETPOS, dateutil counts the first week from the first day on.
                    .filter(day -> unit != ChronoUnit.WEEKS || !day.isBefore(first))
                    .filter(day -> day.isBefore(END) && admits(day))
                    .toList())
        .filter(days -> !days.isEmpty());
  }

  private boolean admits(LocalDate day) {
    return rule.allows(BYMONTH, day.getMonthValue())
        && rule.allows(BYMONTHDAY, day.getDayOfMonth(), day.lengthOfMonth())
        && rule.allows(BYYEARDAY, day.getDayOfYear(), day.lengthOfYear())
        && (!rule.has(BYWEEKNO) || isInAnAllowedWeek(day))
        && (rule.weekdays().isEmpty() || isAnAllowedWeekday(day))
        && (namesDays() || isLikeTheFirst(day));
  }

  private boolean namesDays() {
    return !rule.weekdays().isEmpty()
        || rule.has(BYMONTHDAY)
        || rule.has(BYYEARDAY)
        || rule.has(BYWEEKNO);
  }

  private boolean isLikeTheFirst(LocalDate day) {
    LocalDate first = rule.first().toLocalDate();
    boolean sameDate = day.getDayOfMonth() == first.getDayOfMonth();
    return switch (rule.frequency()) {
      case YEARS -> sameDate && (rule.has(BYMONTH) || day.getMonth() == first.getMonth());
      case MONTHS -> sameDate;
      case WEEKS -> day.getDayOfWeek() == first.getDayOfWeek();
      default -> true;
    };
  }

  private boolean isInAnAllowedWeek(LocalDate day) {
    TemporalField week =
        WeekFields.of(rule.weekStart(), DAYS_OF_A_FIRST_WEEK).weekOfWeekBasedYear();
    return rule.allows(BYWEEKNO, day.get(week), (int) day.range(week).getMaximum());
  }

  private boolean isAnAllowedWeekday(LocalDate day) {
    boolean ofMonth = rule.frequency() == ChronoUnit.MONTHS || rule.has(BYMONTH);
    int number = ofMonth ? day.getDayOfMonth() : day.getDayOfYear();
    int length = ofMonth ? day.lengthOfMonth() : day.lengthOfYear();
    return IntStream.of(0, (number - 1) / 7 + 1, -((length - number) / 7 + 1))
        .anyMatch(n -> rule.weekdays().contains(new RecurrenceRule.Weekday(n, day.getDayOfWeek())));
  }
}
