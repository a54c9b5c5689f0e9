package dev.orrery.engine.cron;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.schedule.Timing;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimingTest {
  private static Timing timing(String since, String zoneName, String how, String weekday) {
    ZoneId zone = Timing.zoneOf(zoneName);
    return new Timing(
            Timing.timeOf(since, Instant.EPOCH, zone),
            Optional.empty(),
            Optional.of(how).filter(text -> !text.contains("=")),
            Optional.empty(),
            weekday == null ? List.of() : List.of(weekday),
            Optional.of(how).filter(text -> text.contains("=")))
        .in(zone);
  }

  @ParameterizedTest(name = "{2} in {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      2030-01-07 08:00 | Asia/Tokyo   | 1d     | mo | 01-06T23:00 01-13T23:00 01-20T23:00
      2030-03-30 09:00 | Europe/Paris | 1 day  |    | 03-30T08:00 03-31T07:00 04-01T07:00
      2030-03-30 02:30 | Europe/Paris | 1 day  |    | 03-30T01:30 03-31T01:30 04-01T00:30
      2030-10-26 02:30 | Europe/Paris | 1 day  |    | 10-26T00:30 10-27T00:30 10-28T01:30
      2030-10-27 02:30 | Europe/Paris | 30 min |    | 10-27T00:30 10-27T01:00 10-27T01:30
      2030-01-31 09:30 | UTC          | 1 mo   |    | 01-31T09:30 03-31T09:30 05-31T09:30
      2030-01-01 09:30 | UTC | FREQ=DAILY;UNTIL=20300103                 | | 01-01T09:30 01-02T09:30
      2030-01-01 09:30 | EST | rrule:freq=daily;until=20300102T143000Z   | | 01-01T14:30 01-02T14:30
      2030-01-01 09:30 | UTC | FREQ=MONTHLY;COUNT=2;BYDAY=WE(+1),FR(-1)  | | 01-02T09:30 01-25T09:30
      2030-01-01 09:30 | UTC | DTSTART;TZID=Asia/Tokyo:20300201T100000 RRULE:FREQ=DAILY;COUNT=1 | | 02-01T01:00
      """)
  void itFollowsItsZonesClock(String since, String zone, String how, String weekday, String utc) {
    Timing timing = timing(since, zone, how, weekday);

    assertThat(
            timing
                .from(timing.since())
                .limit(3)
                .map(time -> time.toString().replaceAll("2030-|:00Z", "")))
        .containsExactly(utc.split(" ", -1));
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      FREQ=YEARLY;BYEASTER=0            |     | BYEASTER is not supported
      FREQ=DAILY EXDATE:20300102T000000 |     | EXDATE is not supported
      FREQ=DAILY;BYHOUR=24              |     | BYHOUR cannot be 24
      FREQ=DAILY;UNTIL=20300230         |     | there is no time
      INTERVAL=2                        |     | needs a FREQ
      1 week                            | 2tu | needs a recurrence of months
      """)
  void whatItCannotFollowIsRefusedByName(String how, String weekday, String complaint) {
    assertThatThrownBy(() -> timing("2030-01-01 00:00", "UTC", how, weekday).from(Instant.EPOCH))
        .hasMessageContaining(complaint);
  }
}
