package dev.orrery.app.cli.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.audit.Moment;
import java.time.Instant;
import java.time.ZonedDateTime;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimeTextTest {
  private final TimeText times =
      new TimeText(ZonedDateTime.parse("2030-12-25T09:00+01:00[Europe/Berlin]"));

  @ParameterizedTest
  @CsvSource({
    "03:12, 2030-12-25T02:12:00Z",
    "3:12:45, 2030-12-25T02:12:45Z",
    "23:50, 2030-12-24T22:50:00Z",
    "03:12 utc, 2030-12-25T03:12:00Z",
    "2030-07-01, 2030-06-30T22:00:00Z",
    "2030-12-25 03:12, 2030-12-25T02:12:00Z",
    "2030-12-25 03:12:45.678, 2030-12-25T02:12:45.678Z",
    "2030-12-25T03:12:45.678Z, 2030-12-25T03:12:45.678Z",
    "2030-12-25t03:12z, 2030-12-25T03:12:00Z",
    "2030-12-25 03:12:00 -0500, 2030-12-25T08:12:00Z",
    "2030-12-25T03:12+05:30, 2030-12-24T21:42:00Z"
  })
  void readsATimeAsPeopleTypeIt(String typed, Instant meant) {
    assertThat(times.moment(typed)).isEqualTo(Moment.at(meant));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "noon", "25:00", "2030-02-30", "Z"})
  void refusesAnythingElse(String typed) {
    assertThatThrownBy(() -> times.moment(typed)).hasMessageContaining("is not a time");
  }
}
