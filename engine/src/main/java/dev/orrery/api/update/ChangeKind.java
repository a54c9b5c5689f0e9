package dev.orrery.api.update;

import java.util.Locale;
import java.util.Optional;

/** How a part of a deployment differs after an update. */
public enum ChangeKind {
  ADD,
  REMOVE,
  MODIFY;

  /** The name in output. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** How two values differ, of which either may be absent; empty if they do not. */
  public static <T> Optional<ChangeKind> between(Optional<T> before, Optional<T> after) {
    if (before.equals(after)) {
      return Optional.empty();
    }
    return Optional.of(before.isEmpty() ? ADD : after.isEmpty() ? REMOVE : MODIFY);
  }
}
