package dev.orrery.plugins.proxy;

import dev.orrery.api.Arguments;
import dev.orrery.api.Dependency;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.InstanceState;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.Orrery;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.spi.plugin.Cursor;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Mirror;
import dev.orrery.spi.plugin.Neighbour;
import dev.orrery.spi.plugin.Neighbourhood;
import dev.orrery.spi.plugin.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** Another deployment, as the instance that runs an attempt uses it. */
record ProducerDeployment(Invocation call, String id) {
  private static final Duration LONGEST_WAIT = Duration.ofDays(1);

  private Neighbourhood neighbourhood() {
    return call.neighbourhood();
  }

  /** Asks the engine, and waits for its answer. */
  <T> T ask(Function<Orrery, CompletionStage<T>> request) throws InterruptedException {
    return neighbourhood().call(request);
  }

  /** The name under which the instance asks the engine for things. */
  String caller() {
    return neighbourhood().caller().name();
  }

  Optional<DeploymentInfo> find() throws InterruptedException {
    return neighbourhood().find(id).info();
  }

  DeploymentInfo require() throws InterruptedException {
    return find().orElseThrow(() -> Refusal.notFound("there is no deployment '%s'".formatted(id)));
  }

  /** Whether this very instance made it. */
  boolean isOwn() throws InterruptedException {
    return find().filter(found -> found.createdBy().equals(caller())).isPresent();
  }

  /** Says that the instance uses it, and has these properties follow its values from now on. */
  void mirror(List<Mirror> mirrors, Optional<String> onChange) throws InterruptedException {
    neighbourhood()
        .subscribe(id, isOwn() ? Dependency.Kind.CHILD : Dependency.Kind.PROXY, mirrors, onChange);
  }

  void use() throws InterruptedException {
    mirror(List.of(), Optional.empty());
  }

  /** What to end the attempt with, unless it is installed and idle. */
  Optional<Outcome> unlessReady(Optional<Duration> timeout) throws InterruptedException {
    Neighbour now = neighbourhood().find(id);
    if (now.isReady()) {
      return Optional.empty();
    }
    String state =
        now.info().isEmpty() ? "does not exist" : now.idle() ? "is not installed" : "is busy";
    return Optional.of(await("the deployment '%s' %s".formatted(id, state), timeout, now.cursor()));
  }

  ExecutionRequest request(String workflow) {
    return ExecutionRequest.of(id, workflow, caller());
  }

  /** Whether it is busy, and no earlier attempt has made this request already. */
  boolean wouldQueue(ExecutionRequest request) throws InterruptedException {
    return !neighbourhood().find(id).idle()
        && ask(engine -> engine.executions().list(id)).stream()
            .filter(each -> each.causedBy().equals(Optional.of(call.executionId())))
            .filter(each -> each.createdBy().equals(caller()))
            .noneMatch(each -> each.workflowId().equals(request.workflowId()));
  }

  Outcome run(String workflow) throws InterruptedException {
    return run(request(workflow), Optional.empty());
  }

  Outcome run(String workflow, Value.Dict parameters) throws InterruptedException {
    return run(request(workflow).withParameters(Arguments.of(parameters)), Optional.empty());
  }

  /** Has a workflow run on it, and ends as that does. */
  Outcome run(ExecutionRequest request, Optional<Duration> timeout) throws InterruptedException {
    Cursor before = neighbourhood().find(id).cursor();
    String what = "%s of '%s'".formatted(request.workflowId(), id);
    ExecutionInfo execution;
    try {
      execution = neighbourhood().run(request);
    } catch (Refusal e) {
      if (e.reason() == Refusal.Reason.RULED_OUT && isDone(request.workflowId())) {
        return Outcome.done();
      }
      throw new Refusal(e.reason(), what + " was refused: " + e.getMessage(), e);
    }
    return switch (execution.status()) {
      case TERMINATED -> Outcome.done();
      case FAILED -> Outcome.aborted(what + " failed: " + execution.error().orElse(""));
      case CANCELLED -> Outcome.aborted(what + " was cancelled");
      default -> await(what + " has not ended", timeout, before);
    };
  }

  /** Whether it is already as that workflow would leave it. */
  boolean isDone(String workflow) throws InterruptedException {
    List<NodeInstanceInfo> instances = ask(engine -> engine.deployments().instances(id));
    return switch (workflow) {
      case "install" -> instances.stream().allMatch(each -> each.state() == InstanceState.STARTED);
      case "uninstall", "stop" -> instances.stream().noneMatch(each -> each.state().isLive());
      default -> false;
    };
  }

  private Outcome await(String why, Optional<Duration> timeout, Cursor cursor) {
    Duration left = timeout.map(limit -> limit.minus(call.waited())).orElse(LONGEST_WAIT);
    return left.isNegative() || left.isZero()
        ? Outcome.failed(
            "timed out after %d s: %s".formatted(timeout.orElseThrow().toSeconds(), why))
        : Outcome.awaitNews(why, left, cursor);
  }
}
