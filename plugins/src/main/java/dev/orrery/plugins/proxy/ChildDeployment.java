package dev.orrery.plugins.proxy;

import dev.orrery.api.Arguments;
import dev.orrery.api.Caller;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.DeploymentRequest;
import dev.orrery.api.Label;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Neighbourhood;
import dev.orrery.spi.plugin.Outcome;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A deployment that a node instance makes and deletes. It is that instance's if the journal says it
 * created it.
 */
record ChildDeployment(ProducerDeployment producer) {
  /** Inputs keep their marks, so that what is sensitive stays so under any name. */
  static Arguments arguments(Invocation call, InputMap given) {
    return Arguments.of((Value.Dict) call.marked(given.values()));
  }

  /**
   * Makes it, unless this instance has already. Its id is stored first, so that whatever cuts the
   * attempt off, an uninstall finds it.
   *
   * @return false if the id is someone else's
   */
  boolean create(String blueprintId, InputMap inputs, List<Label> labels, ValuePath idProperty)
      throws InterruptedException {
    Invocation call = producer.call();
    if (producer.find().isPresent() && !producer.isOwn()) {
      return false;
    }
    refuseNesting(blueprintId);
    call.subject().runner().runtimeProperties().set(idProperty, Value.of(producer.id()));
    call.checkpoint();
    DeploymentRequest request =
        DeploymentRequest.of(producer.id(), producer.caller())
            .withInputs(arguments(call, inputs))
            .withLabels(labels);
    try {
      producer.ask(engine -> engine.deployments().create(blueprintId, request));
    } catch (Refusal e) {
      if (e.reason() != Refusal.Reason.ALREADY_EXISTS) {
        throw new Refusal(
            e.reason(),
            "cannot create a deployment of '%s': %s".formatted(blueprintId, e.getMessage()),
            e);
      }
    }
    if (!producer.isOwn()) {
      return false;
    }
    producer.use();
    return true;
  }

  private void refuseNesting(String blueprintId) throws InterruptedException {
    Invocation call = producer.call();
    Deque<String> chain = new ArrayDeque<>(List.of(blueprintId));
    Set<String> seen = new HashSet<>();
    Optional<String> above = Optional.of(call.deploymentId());
    while (above.isPresent() && seen.add(above.get())) {
      Optional<DeploymentInfo> parent = new ProducerDeployment(call, above.get()).find();
      parent.ifPresent(found -> chain.addFirst(found.blueprintId()));
      if (parent.filter(found -> found.blueprintId().equals(blueprintId)).isPresent()) {
        throw Refusal.invalid(
            "the blueprint '%s' nests itself: %s"
                .formatted(blueprintId, String.join(" -> ", chain)));
      }
      above = parent.flatMap(found -> Caller.named(found.createdBy())).map(Caller::deploymentId);
    }
  }

  /** The parent's {@code stop}, {@code start} and {@code restart} must not uninstall it. */
  String inPlaceOf(String workflow) throws InterruptedException {
    if (!Set.of("stop", "start", "restart").contains(producer.call().workflowId())) {
      return workflow;
    }
    return switch (workflow) {
      case "uninstall" -> "stop";
      case "install" -> producer.isDone("install") ? "start" : workflow;
      default -> workflow;
    };
  }

  /** Deletes it, if it exists and this instance made it. */
  Outcome delete(boolean evenIfLive) throws InterruptedException {
    if (!producer.isOwn()) {
      return Outcome.done();
    }
    Neighbourhood neighbourhood = producer.call().neighbourhood();
    // The node's stop uninstalls it, but a repair goes on when that has failed.
    boolean clear =
        evenIfLive || (producer.isDone("uninstall") && neighbourhood.find(producer.id()).idle());
    Outcome uninstalled = clear ? Outcome.done() : producer.run("uninstall");
    if (uninstalled instanceof Outcome.Done) {
      producer.ask(
          engine -> engine.deployments().delete(producer.id(), evenIfLive, producer.caller()));
    }
    return uninstalled;
  }
}
