package dev.orrery.api.audit;

import dev.orrery.api.ExecutionInfo;
import java.util.List;

/**
 * When each attempt of one execution ran.
 *
 * @param attempts in the order in which they started
 * @param criticalPath the chain of attempts, each waiting for the one before, that ended last
 */
public record Timeline(
    ExecutionInfo execution, List<Attempt> attempts, List<Attempt> criticalPath) {
  public Timeline {
    attempts = List.copyOf(attempts);
    criticalPath = List.copyOf(criticalPath);
  }
}
