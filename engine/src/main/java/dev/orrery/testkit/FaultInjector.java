package dev.orrery.testkit;

import dev.orrery.engine.simulation.MemoryStorage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Predicate;

/**
 * Decides what goes wrong in one run, and keeps the list. It has its own source of chance, so a run
 * that is given this list in place of random faults is the same run.
 */
final class FaultInjector {
  private static final double LOSS_RATE = 0.03;
  private static final double WRITE_FAILURE_RATE = 0.02;
  private static final double ATTEMPT_FAILURE_RATE = 0.15;
  private static final int SHORTEST_PERCENT = 25;
  private static final int LONGEST_PERCENT = 175;

  private final boolean random;
  private final List<InjectedFault> toCome;
  private final List<InjectedFault> happened = new ArrayList<>();
  private final Map<String, Integer> attempts = new HashMap<>();
  private long chance;
  private int writes;
  private int messages;

  FaultInjector(long seed, boolean random, List<InjectedFault> given) {
    this.chance = new SplittableRandom(seed).nextLong();
    this.random = random;
    this.toCome = new ArrayList<>(given);
  }

  FaultInjector copy() {
    FaultInjector copy = new FaultInjector(0, random, toCome);
    copy.happened.addAll(happened);
    copy.attempts.putAll(attempts);
    copy.chance = chance;
    copy.writes = writes;
    copy.messages = messages;
    return copy;
  }

  boolean losesMessage() {
    return happens(new InjectedFault.LostMessage(++messages), LOSS_RATE);
  }

  MemoryStorage.WriteOutcome nextWrite() {
    writes++;
    if (happens(new InjectedFault.FailedWrite(writes, false), WRITE_FAILURE_RATE / 2)) {
      return MemoryStorage.WriteOutcome.LOST;
    }
    return happens(new InjectedFault.FailedWrite(writes, true), WRITE_FAILURE_RATE / 2)
        ? MemoryStorage.WriteOutcome.STORED_UNACKNOWLEDGED
        : MemoryStorage.WriteOutcome.STORED;
  }

  AttemptName nextAttemptAt(String operation) {
    return new AttemptName(operation, attempts.merge(operation, 1, Integer::sum));
  }

  boolean fails(AttemptName attempt) {
    return happens(new InjectedFault.FailedAttempt(attempt), ATTEMPT_FAILURE_RATE);
  }

  /** Equal durations would leave most orders untried. A time-out stays on the side where it was. */
  Duration durationOf(AttemptName attempt, Duration usual, Optional<Duration> timeout) {
    Optional<InjectedFault.ChangedDuration> change =
        toCome.stream()
            .filter(InjectedFault.ChangedDuration.class::isInstance)
            .map(InjectedFault.ChangedDuration.class::cast)
            .filter(each -> each.attempt().equals(attempt))
            .findFirst()
            .or(() -> random ? Optional.of(randomChange(attempt)) : Optional.empty());
    Duration changed =
        change.map(it -> Duration.ofMillis(usual.toMillis() * it.percent() / 100)).orElse(usual);
    Predicate<Duration> crossed =
        limit -> Integer.signum(usual.compareTo(limit)) != Integer.signum(changed.compareTo(limit));
    if (changed.equals(usual) || timeout.filter(crossed).isPresent()) {
      return usual;
    }
    change.ifPresent(this::note);
    return changed;
  }

  private InjectedFault.ChangedDuration randomChange(AttemptName attempt) {
    return new InjectedFault.ChangedDuration(
        attempt, nextChance().nextInt(SHORTEST_PERCENT, LONGEST_PERCENT + 1));
  }

  /** Whether a crash is due. Each happens once. */
  boolean crashesIf(Predicate<CrashPoint> due) {
    if (toCome.isEmpty()) {
      return false;
    }
    List<InjectedFault> found =
        toCome.stream().filter(each -> each instanceof CrashPoint it && due.test(it)).toList();
    found.forEach(this::note);
    return !found.isEmpty();
  }

  void note(InjectedFault fault) {
    toCome.remove(fault);
    happened.add(fault);
  }

  /** In the order in which they happened. */
  List<InjectedFault> happened() {
    return List.copyOf(happened);
  }

  /** Those that were asked for, and have not happened. */
  List<InjectedFault> missed() {
    return List.copyOf(toCome);
  }

  private boolean happens(InjectedFault fault, double rate) {
    boolean happens = toCome.contains(fault) || (random && nextChance().nextDouble() < rate);
    if (happens) {
      note(fault);
    }
    return happens;
  }

  /** A generator cannot be copied, and a counter can. */
  private SplittableRandom nextChance() {
    return new SplittableRandom(chance++);
  }
}
