package dev.orrery.testkit;

import dev.orrery.engine.simulation.VirtualSystem;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/**
 * The TestKit actor system that simulations run on. Each {@link Simulation} starts its own unless
 * it is {@linkplain Simulation#using given one}, which saves some tens of milliseconds a run.
 * Simulations on several threads take turns.
 */
public final class Simulator implements AutoCloseable {
  /** One for each thread of a search. */
  private final List<VirtualSystem> systems = new ArrayList<>(List.of(new VirtualSystem()));

  @SuppressWarnings("ThreadLocalUsage") // Simulators are few, and each remembers its own runs.
  private final ThreadLocal<SimulatedRun> toRepeat = new ThreadLocal<>();

  /** Starts one. It has no thread. */
  public Simulator() {}

  /** The work is told how to name the run that a failed test would want to repeat. */
  synchronized <T> T inTurn(BiFunction<VirtualSystem, Consumer<SimulatedRun>, T> work) {
    toRepeat.remove();
    return work.apply(system(0), toRepeat::set);
  }

  synchronized VirtualSystem system(int thread) {
    while (systems.size() <= thread) {
      systems.add(new VirtualSystem());
    }
    return systems.get(thread);
  }

  /**
   * The calls that repeat this thread's last run, or the first that deviated in its last search.
   */
  public Optional<String> lineToRepeatLastRun() {
    return Optional.ofNullable(toRepeat.get()).map(SimulatedRun::lineToRepeat);
  }

  /** Lets go of this thread's last run, as is done between two tests. */
  public void forgetLastRun() {
    toRepeat.remove();
  }

  @Override
  public synchronized void close() {
    systems.forEach(VirtualSystem::close);
  }
}
