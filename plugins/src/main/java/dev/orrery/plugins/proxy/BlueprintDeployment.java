package dev.orrery.plugins.proxy;

import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Mirror;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.RuntimeProperties;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** A node that owns a deployment from creation to deletion, or stands for one that exists. */
final class BlueprintDeployment {
  private static final ValuePath OUTPUTS = ValuePath.of("outputs");

  private final Invocation call;
  private final InputMap properties;
  private final RuntimeProperties own;

  BlueprintDeployment(Invocation call) {
    this.call = call;
    this.properties = InputMap.propertiesOf(call.subject().runner());
    this.own = call.subject().runner().runtimeProperties();
  }

  private boolean usesExisting() {
    return properties.isOn("use_existing_deployment");
  }

  Outcome validate() {
    var unused = properties.required(usesExisting() ? "existing_deployment_id" : "blueprint_id");
    return Outcome.done();
  }

  Outcome create() throws InterruptedException {
    if (usesExisting()) {
      var existing = new ProducerDeployment(call, properties.required("existing_deployment_id"));
      own.set(DeploymentProxy.ID, Value.of(existing.require().id()));
      existing.use();
      return Outcome.done();
    }
    String blueprintId = properties.required("blueprint_id");
    // An instance's id is never used again, so all its attempts, and no others, get this id.
    byte[] caller = call.neighbourhood().caller().name().getBytes(StandardCharsets.UTF_8);
    String id = blueprintId + "-" + UUID.nameUUIDFromBytes(caller);
    InputMap inputs = InputMap.inputsOf(call).map("deployment_inputs");
    return new ChildDeployment(new ProducerDeployment(call, id))
            .create(blueprintId, inputs, List.of(), DeploymentProxy.ID)
        ? Outcome.done()
        : Outcome.aborted("someone else has made the deployment '%s'".formatted(id));
  }

  Outcome install() throws InterruptedException {
    ProducerDeployment child =
        made().orElseThrow(() -> Refusal.conflict("no deployment has been created"));
    Outcome installed =
        usesExisting()
            ? Outcome.done()
            : child.run(new ChildDeployment(child).inPlaceOf("install"));
    if (installed instanceof Outcome.Done) {
      child.mirror(
          List.of(new Mirror(OUTPUTS, Mirror.Section.OUTPUTS, Optional.empty())),
          properties.text("on_change"));
    }
    return installed;
  }

  Outcome uninstall() throws InterruptedException {
    Optional<ProducerDeployment> child = made();
    return child.isPresent() && child.get().isOwn()
        ? child.get().run(new ChildDeployment(child.get()).inPlaceOf("uninstall"))
        : Outcome.done();
  }

  Outcome delete() throws InterruptedException {
    Optional<ProducerDeployment> child = made();
    Outcome deleted =
        child.isPresent()
            ? new ChildDeployment(child.get())
                .delete(properties.isOn("ignore_live_nodes_on_delete"))
            : Outcome.done();
    if (deleted instanceof Outcome.Done) {
      List.of(DeploymentProxy.ID, OUTPUTS).forEach(own::remove);
    }
    return deleted;
  }

  private Optional<ProducerDeployment> made() {
    return own.get(DeploymentProxy.ID).map(id -> new ProducerDeployment(call, id.display()));
  }
}
