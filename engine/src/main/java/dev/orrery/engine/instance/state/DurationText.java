package dev.orrery.engine.instance.state;

import java.math.BigDecimal;
import java.time.Duration;

/** Writes a duration as blueprints do. */
public final class DurationText {
  private DurationText() {}

  public static String of(Duration duration) {
    return BigDecimal.valueOf(duration.toMillis(), 3).stripTrailingZeros().toPlainString();
  }
}
