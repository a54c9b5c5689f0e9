package dev.orrery.engine.cron;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.orrery.api.schedule.Timing;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares generated rules with dateutil, which Cloudify reads them with. */
class DateutilRulesTest {
  private static final String PYTHON = "/usr/bin/python3";
  private static final int RULES = Integer.getInteger("rules", 150);
  private static final int TIMES = 12;

  private final Random random = new Random(Long.getLong("seed", 1));

  @Test
  void generatedRulesAreDueWhenDateutilSays(@TempDir Path folder) throws Exception {
    assumeTrue(
        Files.isExecutable(Path.of(PYTHON))
            && new ProcessBuilder(PYTHON, "-c", "import dateutil, zoneinfo").start().waitFor() == 0,
        "python3-dateutil is not installed");
    List<Timing> timings = Stream.generate(this::timing).limit(RULES).toList();
    Path questions =
        Files.write(folder.resolve("rules"), timings.stream().map(this::line).toList());
    Path answers = folder.resolve("times");
    Process python =
        new ProcessBuilder(PYTHON, "src/test/resources/dateutil_rules.py", "" + TIMES)
            .redirectInput(questions.toFile())
            .redirectOutput(answers.toFile())
            .redirectError(folder.resolve("warnings").toFile())
            .start();
    assertThat(python.waitFor()).as(Files.readString(folder.resolve("warnings"))).isZero();

    List<String> lines = Files.readAllLines(answers);
    assertThat(lines).hasSize(RULES);
    for (int i = 0; i < RULES; i++) {
      Timing timing = timings.get(i);
      List<Instant> expected = rising(lines.get(i));
      int most = lines.get(i).split(" ", -1).length < TIMES ? TIMES : expected.size();
      assertThat(timing.from(timing.since()).limit(most)).as(line(timing)).isEqualTo(expected);
      if (expected.size() > 2) {
        assertThat(timing.from(expected.get(1).plusSeconds(1)).findFirst())
            .as(line(timing))
            .contains(expected.get(2));
      }
    }
  }

  /** In the hour that a zone skips, dateutil gives times twice or out of order. */
  private static List<Instant> rising(String seconds) {
    List<Instant> times = new ArrayList<>();
    for (String each : seconds.isEmpty() ? new String[0] : seconds.split(" ", -1)) {
      Instant time = Instant.ofEpochSecond(Long.parseLong(each));
      if (times.isEmpty() || time.isAfter(times.get(times.size() - 1))) {
        times.add(time);
      }
    }
    return times;
  }

  private String line(Timing timing) {
    return "%d %s %s"
        .formatted(timing.since().getEpochSecond(), timing.zone(), timing.rrule().orElseThrow());
  }

  /** Parts are combined so that the rule is due often enough: dateutil searches until 9999. */
  private Timing timing() {
    String frequency = any("YEARLY MONTHLY WEEKLY DAILY HOURLY MINUTELY SECONDLY");
    boolean ofMonths = frequency.matches("YEARLY|MONTHLY");
    // It also walks through every second and minute of the days that it leaves out.
    boolean fine = frequency.matches("MINUTELY|SECONDLY");
    String positions = fine ? "" : maybe(";BYSETPOS=" + any("1 -1") + maybe(",2,-3"));
    String days =
        switch (random.nextInt(7)) {
          case 0 -> ";BYDAY=" + some(() -> any("MO TU WE TH FR SA SU"));
          case 1 -> ";BYDAY=" + some(() -> any("1 2 +3 4 -1 -2") + any("MO WE FR SU"));
          case 2 -> ";BYMONTHDAY=" + some(() -> any("1 13 28 -1 -9")) + maybe(";BYDAY=FR,SA");
          case 3 -> ";BYYEARDAY=" + some(() -> any("1 60 200 366 -1 -306"));
          case 4 -> ";BYWEEKNO=" + some(() -> any("1 2 20 51 -1 -3")) + maybe(";BYDAY=MO,SU");
          default -> "";
        };
    String rule =
        "FREQ="
            + frequency
            + maybe(";INTERVAL=" + (ofMonths ? any("5 7") : any(fine ? "7 11 13" : "3 5 11")))
            + days
            + (days.matches(";BYYEARDAY.*|;BYWEEKNO.*") ? "" : maybe(";BYMONTH=3,10,12"))
            + maybe(";BYHOUR=" + some(() -> any("0 2 9 23")))
            + maybe(";BYMINUTE=" + some(() -> any("0 7 30 59")))
            + maybe(";BYSECOND=" + some(() -> any("0 15 59")))
            + positions
            + maybe(";WKST=" + any("SU TH"))
            + maybe(any(";COUNT=5 ;UNTIL=20290401 ;UNTIL=20310101T120000"));
    Instant since = Instant.parse("2028-01-01T00:00:00Z").plusSeconds(random.nextInt(70_000_000));
    ZoneId zone = ZoneId.of(any("UTC Asia/Tokyo Europe/Paris America/New_York Australia/Sydney"));
    return new Timing(
            since.atZone(zone).withEarlierOffsetAtOverlap().toInstant(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            List.of(),
            Optional.of(rule))
        .in(zone);
  }

  private String any(String words) {
    String[] all = words.split(" ", -1);
    return all[random.nextInt(all.length)];
  }

  private String some(Supplier<String> one) {
    return Stream.generate(one).limit(random.nextLong(1, 4)).collect(joining(","));
  }

  private String maybe(String part) {
    return random.nextInt(4) == 0 ? part : "";
  }
}
