package dev.orrery.spi.workflow;

import dev.orrery.api.Refusal;
import java.time.Instant;

/**
 * What a simulation or a replay test gives a workflow's script in place of real time and chance.
 */
public interface ScriptHost {
  Instant now();

  /** Another for each process, and the same ones for the same simulation. */
  long newSeed();

  /**
   * Returns if that time has come. If not, it throws, which the workflow must let pass: it is asked
   * the same question again at that time.
   */
  void sleepUntil(Instant time);

  /** Says that the script cannot be run, which is no outcome of the workflow. Throw the result. */
  Refusal giveUp(String why);
}
