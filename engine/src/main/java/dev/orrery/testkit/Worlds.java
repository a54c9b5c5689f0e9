package dev.orrery.testkit;

import dev.orrery.api.Refusal;
import java.util.LinkedHashMap;
import java.util.Map;

/** One run's own state of each {@link FakeWorld}. */
final class Worlds {
  private record Entry<W>(FakeWorld<W> key, W state) {
    Entry<W> copy() {
      W copied = key.copy.apply(state);
      if (copied == state) {
        throw Refusal.invalid("a fake world's copy function must give a new object");
      }
      return new Entry<>(key, copied);
    }
  }

  private final Map<FakeWorld<?>, Entry<?>> entries = new LinkedHashMap<>();
  private long uses;

  /** What is known of the real world, where the simulation began with copies. */
  KnownHistory known = KnownHistory.NONE;

  @SuppressWarnings("unchecked") // An entry is stored under its own key.
  <W> W get(FakeWorld<W> key) {
    uses++;
    return (W) entries.computeIfAbsent(key, any -> new Entry<>(key, key.fresh.get())).state();
  }

  /** How often any world was asked for, which shows whether an attempt touched one. */
  long uses() {
    return uses;
  }

  Worlds copy() {
    Worlds copy = new Worlds();
    copy.known = known;
    entries.forEach((key, entry) -> copy.entries.put(key, entry.copy()));
    return copy;
  }
}
