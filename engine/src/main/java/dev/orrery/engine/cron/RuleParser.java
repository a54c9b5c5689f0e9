package dev.orrery.engine.cron;

import dev.orrery.api.Refusal;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a rule's text, in the forms that Python's dateutil takes. */
final class RuleParser {
  /** Occurrences that are counted must be walked through from the first. */
  private static final int HIGHEST_COUNT = 1_000_000;

  private static final Map<String, ChronoUnit> FREQUENCIES =
      Map.of(
          "SECONDLY", ChronoUnit.SECONDS,
          "MINUTELY", ChronoUnit.MINUTES,
          "HOURLY", ChronoUnit.HOURS,
          "DAILY", ChronoUnit.DAYS,
          "WEEKLY", ChronoUnit.WEEKS,
          "MONTHLY", ChronoUnit.MONTHS,
          "YEARLY", ChronoUnit.YEARS);
  private static final List<String> DAYS = List.of("MO", "TU", "WE", "TH", "FR", "SA", "SU");
  private static final Pattern WEEKDAY =
      Pattern.compile("([-+]?[1-9]\\d?)?([A-Z]{2})(?:\\(([-+]?[1-9]\\d?)\\))?");
  private static final Pattern START =
      Pattern.compile("(?i)DTSTART(?:;VALUE=DATE(?:-TIME)?|;TZID=([^:;]+)){0,2}:(.+)");
  private static final Pattern TIME =
      Pattern.compile("(?i)(\\d{4})-?(\\d\\d)-?(\\d\\d)(?:T(\\d\\d):?(\\d\\d):?(\\d\\d)?(Z)?)?");

  private final String text;
  private final Map<String, String> unread = new LinkedHashMap<>();

  private RuleParser(String text) {
    this.text = text;
  }

  /** The rule begins at {@code since}, unless it has a DTSTART of its own. */
  static RecurrenceRule parse(String text, ZonedDateTime since) {
    return new RuleParser(text).lines(since);
  }

  private RecurrenceRule lines(ZonedDateTime since) {
    ZonedDateTime start = since;
    List<String> rules = new ArrayList<>();
    for (String line : text.strip().split("\\s+", -1)) {
      Matcher stated = START.matcher(line);
      if (stated.matches()) {
        ZoneId zone =
            stated.group(1) == null ? since.getZone() : PeriodParser.zoneOf(stated.group(1));
        start = time(stated.group(2), zone);
      } else {
        rules.add(line.toUpperCase(Locale.ROOT).replaceFirst("^RRULE:", ""));
      }
    }
    for (String rule : rules) {
      if (rule.matches("(RDATE|EXDATE|EXRULE)[:;].*")) {
        throw wrong(rule.split("[:;]", -1)[0] + " is not supported");
      }
    }
    if (rules.size() != 1) {
      throw wrong("it must be one RRULE, with no spaces");
    }
    for (String part : rules.get(0).replaceFirst(";$", "").split(";", -1)) {
      String[] pair = part.split("=", -1);
      if (pair.length != 2) {
        throw wrong("'%s' does not read like FREQ=DAILY".formatted(part));
      }
      unread.put(pair[0].replace("BYWEEKDAY", "BYDAY"), pair[1]);
    }
    return parts(start);
  }

  private RecurrenceRule parts(ZonedDateTime start) {
    Map<RecurrenceRule.Part, Set<Integer>> limits = new EnumMap<>(RecurrenceRule.Part.class);
    for (RecurrenceRule.Part part : RecurrenceRule.Part.values()) {
      take(part.name()).ifPresent(list -> limits.put(part, numbers(part, list)));
    }
    ChronoUnit frequency =
        take("FREQ")
            .map(FREQUENCIES::get)
            .orElseThrow(() -> wrong("it needs a FREQ from SECONDLY to YEARLY"));
    RecurrenceRule rule =
        new RecurrenceRule(
            start,
            frequency,
            take("INTERVAL").map(this::positive).orElse(1),
            take("COUNT").map(this::positive),
            take("UNTIL").map(until -> time(until, start.getZone())),
            take("WKST").map(this::day).orElse(DayOfWeek.MONDAY),
            take("BYDAY").stream()
                .flatMap(RuleParser::items)
                .map(day -> weekday(day, frequency))
                .collect(Collectors.toSet()),
            limits);
    if (!unread.isEmpty()) {
      throw wrong(String.join(", ", unread.keySet()) + " is not supported");
    } else if (rule.count().orElse(0) > HIGHEST_COUNT) {
      throw Refusal.invalid("a schedule's count may be at most " + HIGHEST_COUNT);
    }
    return rule;
  }

  private Optional<String> take(String name) {
    return Optional.ofNullable(unread.remove(name));
  }

  private static Stream<String> items(String list) {
    return Stream.of(list.split(",", -1));
  }

  private Set<Integer> numbers(RecurrenceRule.Part part, String list) {
    Set<Integer> numbers = new TreeSet<>(items(list).map(this::number).toList());
    if (!numbers.stream().allMatch(part::takes)) {
      throw wrong("%s cannot be %s".formatted(part, list));
    }
    return numbers;
  }

  private int positive(String digits) {
    if (number(digits) < 1) {
      throw wrong("its INTERVAL and COUNT must be 1 or more");
    }
    return number(digits);
  }

  private int number(String digits) {
    try {
      return Integer.parseInt(digits);
    } catch (NumberFormatException e) {
      throw wrong("'%s' is no number that it can take".formatted(digits));
    }
  }

  /** A day's number counts only in a month or a year. */
  private RecurrenceRule.Weekday weekday(String written, ChronoUnit frequency) {
    Matcher parts = WEEKDAY.matcher(written);
    if (!parts.matches()) {
      throw wrong("'%s' does not read like MO, 2TU or -1FR".formatted(written));
    }
    int n = at(parts, parts.group(1) == null ? 3 : 1);
    return new RecurrenceRule.Weekday(
        frequency.compareTo(ChronoUnit.MONTHS) < 0 ? 0 : n, day(parts.group(2)));
  }

  private DayOfWeek day(String name) {
    if (!DAYS.contains(name)) {
      throw wrong("'%s' is no weekday".formatted(name));
    }
    return DayOfWeek.of(DAYS.indexOf(name) + 1);
  }

  /** A date alone means the midnight that it begins with. */
  private ZonedDateTime time(String written, ZoneId zone) {
    Matcher parts = TIME.matcher(written);
    if (!parts.matches()) {
      throw wrong("'%s' does not read like 20300131 or 20300131T180000Z".formatted(written));
    }
    try {
      return LocalDateTime.of(
              at(parts, 1), at(parts, 2), at(parts, 3), at(parts, 4), at(parts, 5), at(parts, 6))
          .atZone(parts.group(7) == null ? zone : ZoneOffset.UTC);
    } catch (DateTimeException e) {
      throw wrong("there is no time '%s'".formatted(written));
    }
  }

  private static int at(Matcher parts, int group) {
    return Integer.parseInt(Objects.requireNonNullElse(parts.group(group), "0"));
  }

  private RuntimeException wrong(String why) {
    return Refusal.invalid("the rule '%s' is wrong: %s".formatted(text, why));
  }
}
