package dev.orrery.engine.simulation;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;

/**
 * One thread, one seeded queue and a virtual clock. It picks the next task at random, and moves the
 * clock only when no task is left, so a seed stands for one interleaving of everything.
 */
public final class EventLoop implements Executor, InstantSource {
  /** When a run begins, unless it says otherwise. */
  public static final Instant EPOCH = Instant.parse("2000-01-01T00:00:00Z");

  private record Due(Instant at, long order) {}

  private record Named(String name, Runnable task) {}

  private final List<Runnable> tasks = new ArrayList<>();
  private final List<Named> unordered = new ArrayList<>();
  private final NavigableMap<Due, Runnable> timers =
      new TreeMap<>(Comparator.comparing(Due::at).thenComparingLong(Due::order));
  private SplittableRandom random = new SplittableRandom(0);
  private Instant now = EPOCH;
  private Duration clockError = Duration.ZERO;
  private long timersSet;
  private BooleanSupplier losesMessage = () -> false;

  /** Forgets all timers, and begins again. */
  void reset(long seed, Instant start) {
    timers.clear();
    random = new SplittableRandom(seed);
    now = start;
    clockError = Duration.ZERO;
    losesMessage = () -> false;
  }

  @Override
  public Instant instant() {
    return now.plus(clockError);
  }

  /** Sets the clock forward or back. Timers take no notice, as real ones do not. */
  public void jumpClock(Duration by) {
    clockError = clockError.plus(by);
  }

  @Override
  public void execute(Runnable task) {
    putInOrder();
    tasks.add(task);
  }

  /** Queues one of several tasks that come in a row, in an order that no seed decides. */
  void executeByName(String name, Runnable task) {
    unordered.add(new Named(name, task));
  }

  private void putInOrder() {
    if (!unordered.isEmpty()) {
      unordered.sort(Comparator.comparing(Named::name));
      unordered.forEach(each -> tasks.add(each.task()));
      unordered.clear();
    }
  }

  /** Queues a task after a delay. Running the result cancels that. */
  public Runnable after(Duration delay, Runnable task) {
    Due due = new Due(delay.isNegative() ? now : now.plus(delay), timersSet++);
    timers.put(due, task);
    return () -> timers.remove(due);
  }

  /** Makes this share of the messages that may be lost get lost. */
  public void loseMessages(double rate) {
    loseMessagesIf(() -> happens(rate));
  }

  /** Asks about each message that may be lost. */
  public void loseMessagesIf(BooleanSupplier decision) {
    losesMessage = decision;
  }

  boolean losesMessage() {
    return losesMessage.getAsBoolean();
  }

  public boolean happens(double probability) {
    return probability > 0 && random.nextDouble() < probability;
  }

  /** Runs tasks, and lets time pass, until the condition holds or nothing is left to happen. */
  public void runUntil(BooleanSupplier condition) {
    while (!condition.getAsBoolean() && (runOne() || passTime())) {}
  }

  /** Runs tasks until there is none, while no time passes. */
  public void settle() {
    while (runOne()) {}
  }

  private boolean runOne() {
    putInOrder();
    if (tasks.isEmpty()) {
      return false;
    }
    Collections.swap(tasks, random.nextInt(tasks.size()), tasks.size() - 1);
    tasks.remove(tasks.size() - 1).run();
    return true;
  }

  private boolean passTime() {
    if (timers.isEmpty()) {
      return false;
    }
    now = timers.firstKey().at();
    while (!timers.isEmpty() && timers.firstKey().at().equals(now)) {
      tasks.add(timers.pollFirstEntry().getValue());
    }
    return true;
  }
}
