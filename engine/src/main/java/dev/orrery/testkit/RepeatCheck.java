package dev.orrery.testkit;

import dev.orrery.api.OperationRef;
import dev.orrery.engine.operation.OperationInvocation;
import dev.orrery.engine.operation.ResolvedOperation;
import dev.orrery.engine.workflow.lifecycle.StepCollector;
import dev.orrery.engine.workflow.lifecycle.UninstallSteps;
import dev.orrery.spi.plugin.Outcome;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** One run's record of the work of operations that are not safe to repeat. */
final class RepeatCheck {
  static final String NAME = "repeats";

  private static final FakeWorld<RepeatCheck> WORLD =
      FakeWorld.of(RepeatCheck::new, RepeatCheck::copy);
  private static final String CREATE = StepCollector.LIFECYCLE + "create";

  /** By piece of work, whether the attempt that did it succeeded. */
  private final Map<String, Boolean> done = new HashMap<>();

  private Optional<String> problem = Optional.empty();

  private RepeatCheck copy() {
    RepeatCheck copy = new RepeatCheck();
    copy.done.putAll(done);
    copy.problem = problem;
    return copy;
  }

  /** Leaves the world alone where it can, so that a sweep has no more to try than it must. */
  static FakeWorld.Observer<Worlds> watching(OperationSelector unsafe) {
    return (worlds, invocation, outcome) -> {
      OperationInvocation call = (OperationInvocation) invocation;
      ResolvedOperation operation = call.resolved();
      // An attempt that asks to be run again expects that.
      boolean worked = !(outcome instanceof Outcome.Retry || outcome instanceof Outcome.Await);
      if (worked && unsafe.matches(operation.ref(), operation.layout())) {
        worlds.get(WORLD).did(unsafe, call, outcome instanceof Outcome.Done);
      }
      if (outcome instanceof Outcome.Done && call.operation().equals(UninstallSteps.DELETE)) {
        var create = new OperationRef(operation.ownerId(), CREATE, Optional.empty());
        if (unsafe.matches(create, operation.layout())) {
          worlds.get(WORLD).done.remove(unsafe.text() + creationBy(call));
        }
      }
    };
  }

  private void did(OperationSelector unsafe, OperationInvocation call, boolean succeeded) {
    String work = call.operation().equals(CREATE) ? creationBy(call) : call.idempotencyKey();
    Boolean earlier = done.put(unsafe.text() + work, succeeded);
    if (earlier != null && problem.isEmpty()) {
      problem =
          Optional.of(
              "%s is not safe to repeat, and ran again after %s"
                  .formatted(
                      call.resolved().ref(), earlier ? "it had done its work" : "it failed"));
    }
  }

  /** A later execution that creates the instance again repeats the same work. */
  private static String creationBy(OperationInvocation call) {
    return call.resolved().ownerId() + "/" + call.life();
  }

  static boolean holdsAt(SimulatedMoment moment) {
    Optional<String> found = moment.world(WORLD).problem;
    if (found.isPresent()) {
      throw new AssertionError(found.get());
    }
    return true;
  }
}
