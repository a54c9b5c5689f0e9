package dev.orrery.plugins.proxy;

import dev.orrery.api.Side;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Mirror;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.RuntimeProperties;
import dev.orrery.spi.plugin.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A node that waits for another deployment, and holds its outputs. */
final class DeploymentProxy {
  static final ValuePath ID = ValuePath.of("deployment_id");
  private static final ValuePath INHERITED = ValuePath.of("inherit_outputs");
  private static final ValuePath INPUTS = ValuePath.of("proxy_deployment_inputs");

  private final Invocation call;
  private final InputMap properties;
  private final RuntimeProperties own;

  DeploymentProxy(Invocation call) {
    this.call = call;
    this.properties = InputMap.propertiesOf(call.subject().runner());
    this.own = call.subject().runner().runtimeProperties();
  }

  Outcome validate() {
    var unused = outputsIn(properties);
    return Outcome.done();
  }

  /** It says whom it waits for before it waits, which is how a cycle shows. */
  Outcome await() throws InterruptedException {
    ProducerDeployment producer = producer();
    producer.use();
    own.set(ID, Value.of(producer.id()));
    return producer.unlessReady(properties.seconds("timeout")).orElse(Outcome.done());
  }

  Outcome inherit() throws InterruptedException {
    Outcome ready = await();
    if (ready instanceof Outcome.Done) {
      List<Mirror> mirrors = new ArrayList<>(outputsIn(properties));
      if (properties.isOn("inherit_inputs")) {
        mirrors.add(new Mirror(INPUTS, Mirror.Section.INPUTS, Optional.empty()));
      }
      producer().mirror(mirrors, properties.text("on_change"));
      own.set(INHERITED, new Value.Items(properties.list("inherit_outputs")));
    }
    return ready;
  }

  Outcome cleanUp() throws InterruptedException {
    if (own.get(INHERITED).isPresent()) {
      new ProducerDeployment(call, own.get(ID).orElseThrow().display()).use();
      outputsIn(properties).forEach(mirror -> own.remove(mirror.property()));
      List.of(INPUTS, INHERITED).forEach(own::remove);
    }
    return Outcome.done();
  }

  /** Gives a relationship's source the outputs that its target inherits, as live values. */
  static Outcome handOn(Invocation call) throws InterruptedException {
    if (!(call.subject() instanceof Subject.OfRelationship link) || link.side() != Side.SOURCE) {
      return Outcome.aborted("get_outputs runs on the source side of a relationship to a proxy");
    }
    Optional<Value> id = link.target().runtimeProperties().get(ID);
    if (id.isEmpty()) {
      return Outcome.aborted(
          "the target %s is no proxy that has started".formatted(link.target().id()));
    }
    new ProducerDeployment(call, id.get().display())
        .mirror(outputsIn(InputMap.propertiesOf(link.target())), Optional.empty());
    return Outcome.done();
  }

  private ProducerDeployment producer() {
    InputMap inputs = InputMap.inputsOf(call);
    return new ProducerDeployment(
        call,
        inputs
            .text("deployment_id")
            .or(() -> own.get(ID).map(Value::display))
            .orElseGet(() -> inputs.required("deployment_id")));
  }

  private static List<Mirror> outputsIn(InputMap properties) {
    return properties.list("inherit_outputs").stream()
        .map(Value::display)
        .map(name -> new Mirror(ValuePath.of(name), Mirror.Section.OUTPUTS, Optional.of(name)))
        .toList();
  }
}
