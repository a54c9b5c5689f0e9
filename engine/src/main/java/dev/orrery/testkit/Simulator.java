package dev.orrery.testkit;

import dev.orrery.engine.simulation.VirtualSystem;

/**
 * The TestKit actor system that simulations run on. Each {@link Simulation} starts its own unless
 * it is {@linkplain Simulation#using given one}, which saves some tens of milliseconds a run. One
 * thread at a time may use it.
 */
public final class Simulator implements AutoCloseable {
  private final VirtualSystem system = new VirtualSystem();

  /** Starts one. It has no thread. */
  public Simulator() {}

  VirtualSystem system() {
    return system;
  }

  @Override
  public void close() {
    system.close();
  }
}
