package dev.orrery.spi.workflow;

import dev.orrery.api.OperationFailure;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Value;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** A workflow's answer: another phase, or the end. */
public sealed interface Next {
  static Phase phase(String name, Schedule schedule) {
    return new Phase(name, schedule, Optional.empty(), Optional.empty(), List.of(), Value.none());
  }

  static End success() {
    return new End(Optional.empty(), List.of());
  }

  static End failure(String error) {
    return new End(Optional.of(error), List.of());
  }

  /** Ends as that phase did. */
  static End endingAs(PhaseResult phase) {
    List<OperationFailure> failures = phase.failures();
    if (failures.isEmpty()) {
      return success();
    }
    OperationFailure first = failures.get(0);
    String others = failures.size() == 1 ? "" : " (and %d more)".formatted(failures.size() - 1);
    return new End(
        Optional.of("%s failed: %s%s".formatted(first.operation(), first.message(), others)),
        failures);
  }

  /**
   * Work to do. It ends when nothing more in its schedule can run.
   *
   * @param topology what the deployment becomes before the schedule runs
   * @param blueprint the one whose plan and files it has from then on
   * @param errands run one by one after the schedule. One that fails makes the execution fail
   * @param memo the workflow's note to itself, handed back with the phase's result
   */
  record Phase(
      String name,
      Schedule schedule,
      Optional<Topology> topology,
      Optional<BlueprintVersion> blueprint,
      List<Errand> errands,
      Value memo)
      implements Next {
    public Phase {
      Objects.requireNonNull(name, "name");
      Objects.requireNonNull(memo, "memo");
      errands = List.copyOf(errands);
    }

    public Phase changingTo(Topology changed) {
      return new Phase(name, schedule, Optional.of(changed), blueprint, errands, memo);
    }

    /** Moves the deployment to another blueprint, of which this is a topology. */
    public Phase adopting(BlueprintVersion other, Topology changed) {
      return new Phase(name, schedule, Optional.of(changed), Optional.of(other), errands, memo);
    }

    public Phase running(List<Errand> elsewhere) {
      return new Phase(name, schedule, topology, blueprint, elsewhere, memo);
    }

    public Phase remembering(Value note) {
      return new Phase(name, schedule, topology, blueprint, errands, note);
    }
  }

  /** The execution's end: a failure if there is an error. */
  record End(Optional<String> error, List<OperationFailure> failures) implements Next {
    public End {
      Objects.requireNonNull(error, "error");
      failures = List.copyOf(failures);
    }
  }
}
