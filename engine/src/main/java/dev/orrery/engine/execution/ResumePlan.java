package dev.orrery.engine.execution;

import dev.orrery.api.OperationRef;
import dev.orrery.api.Resumability;
import java.util.List;
import java.util.Optional;

/**
 * What resuming an execution that has ended would come to.
 *
 * @param obstacle why it cannot be resumed at all
 * @param last the phase that it ended in
 */
public record ResumePlan(Optional<String> obstacle, Optional<PhaseRecord> last) {
  public Resumability resumability() {
    if (obstacle.isPresent()) {
      return Resumability.IMPOSSIBLE;
    }
    return cutOff().isEmpty() ? Resumability.POSSIBLE : Resumability.NEEDS_RESET;
  }

  Optional<String> refusal(boolean reset) {
    List<OperationRef> cutOff = reset ? List.of() : cutOff();
    if (obstacle.isPresent() || cutOff.isEmpty()) {
      return obstacle;
    }
    String others = cutOff.size() > 1 ? " (like %d more)".formatted(cutOff.size() - 1) : "";
    return Optional.of(
        "%s%s was cut off and may be partly done; reset operations to run it again"
            .formatted(cutOff.get(0), others));
  }

  private List<OperationRef> cutOff() {
    return last.map(PhaseRecord::cutOff).orElse(List.of());
  }
}
