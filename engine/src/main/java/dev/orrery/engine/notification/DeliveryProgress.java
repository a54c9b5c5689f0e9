package dev.orrery.engine.notification;

import java.time.Instant;
import java.util.Optional;

/**
 * How far a receiver has come. It is a stored form.
 *
 * @param position everything up to here has been delivered
 * @param failures the attempts that have failed since the last delivery
 */
record DeliveryProgress(
    long position, int failures, Optional<String> error, Optional<Instant> deliveredAt) {
  static DeliveryProgress from(long position) {
    return new DeliveryProgress(position, 0, Optional.empty(), Optional.empty());
  }

  DeliveryProgress delivered(long upTo, Instant at) {
    return new DeliveryProgress(upTo, 0, Optional.empty(), Optional.of(at));
  }

  DeliveryProgress passed(long upTo) {
    return new DeliveryProgress(upTo, 0, Optional.empty(), deliveredAt);
  }

  DeliveryProgress failed(String why) {
    return new DeliveryProgress(position, failures + 1, Optional.of(why), deliveredAt);
  }

  /** A leader that has been replaced must not set its successor back. */
  DeliveryProgress unlessBehind(DeliveryProgress stored) {
    return position < stored.position ? stored : this;
  }
}
