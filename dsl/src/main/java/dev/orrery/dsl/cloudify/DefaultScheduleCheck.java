package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlNodes;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Checks a default schedule, and turns its absolute times to UTC. It keeps any other zone. */
final class DefaultScheduleCheck {
  private static final String PERIOD = "\\d+ ?(minute|min|hour|h|day|d|week|w|month|mo|year|y)s?";
  private static final Pattern RECURRENCE = Pattern.compile(PERIOD);
  private static final Pattern RELATIVE = Pattern.compile("(\\+" + PERIOD + " ?)++");
  private static final Pattern WEEKDAY = Pattern.compile("(?i).*(su|mo|tu|we|th|fr|sa)");
  private static final DateTimeFormatter WRITTEN =
      DateTimeFormatter.ofPattern("u-M-d H:m[:s]", Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);
  private static final DateTimeFormatter PLANNED =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

  private DefaultScheduleCheck() {}

  static Yaml normalize(Yaml schedule, DiagnosticReport report) {
    expect(
        schedule.get("recurrence"),
        RECURRENCE,
        "a recurrence reads like '2 weeks' or '10min'",
        report);
    for (Yaml day : schedule.get("weekdays").items()) {
      expect(day, WEEKDAY, "the weekdays are su, mo, tu, we, th, fr and sa", report);
    }
    Yaml parameters = schedule.get("workflow_parameters");
    Stream.concat(Stream.of(parameters), parameters.entries().stream().map(Yaml.Entry::value))
        .forEach(value -> DeploymentSettings.refuseAttribute(value, "a schedule", report));
    ZoneId zone = zone(schedule.get("timezone"), report);
    boolean isUtc = zone.normalized().equals(ZoneOffset.UTC);
    List<Yaml.Entry> kept =
        schedule.entries().stream()
            .filter(entry -> !entry.name().equals("timezone") || !isUtc)
            .toList();
    UnaryOperator<Yaml> inUtc = written -> time(written, zone, report);
    return Yaml.Mapping.of(kept, schedule.span())
        .mapValueAt("since", inUtc)
        .mapValueAt("until", inUtc);
  }

  private static ZoneId zone(Yaml written, DiagnosticReport report) {
    try {
      return ZoneId.of(written.text().orElse("UTC"), ZoneId.SHORT_IDS);
    } catch (DateTimeException e) {
      invalid(written, "a time zone reads like 'Europe/Paris' or 'UTC'", report);
      return ZoneOffset.UTC;
    }
  }

  private static Yaml time(Yaml written, ZoneId zone, DiagnosticReport report) {
    Optional<String> text = written.text().filter(RELATIVE.asMatchPredicate().negate());
    try {
      return text.map(time -> LocalDateTime.parse(time, WRITTEN).atZone(zone))
          .map(time -> time.withZoneSameInstant(ZoneOffset.UTC).format(PLANNED))
          .map(utc -> YamlNodes.text(utc, written.span()))
          .orElse(written);
    } catch (DateTimeException e) {
      invalid(written, "a time reads like '2030-01-31 18:00' or '+4h'", report);
      return written;
    }
  }

  private static void expect(Yaml written, Pattern form, String message, DiagnosticReport report) {
    if (written.text().filter(form.asMatchPredicate().negate()).isPresent()) {
      invalid(written, message, report);
    }
  }

  private static void invalid(Yaml written, String message, DiagnosticReport report) {
    report.add(Diagnostic.error("invalid-schedule", written.span(), message));
  }
}
