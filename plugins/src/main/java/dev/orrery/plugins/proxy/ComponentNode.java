package dev.orrery.plugins.proxy;

import dev.orrery.api.Arguments;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.DeploymentState;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.Label;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.plugins.ctx.ResourceReader;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Mirror;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.RuntimeProperties;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A node whose {@code resource_config} describes another deployment: one that it owns, or one that
 * exists.
 */
final class ComponentNode {
  private static final ValuePath ID = ValuePath.of("deployment", "id");

  /** The utilities plugin's default for {@code stop}. Only a user may ignore a failed delete. */
  private static final Value IGNORING_BY_DEFAULT =
      Value.Dict.EMPTY
          .with("allow_custom_parameters", Value.of(true))
          .with("parameters", Value.Dict.EMPTY.with("ignore_failure", Value.of(true)));

  private final Invocation call;
  private final InputMap config;
  private final InputMap deployment;
  private final ChildBlueprint blueprint;
  private final RuntimeProperties own;

  ComponentNode(Invocation call, ResourceReader resources) {
    this.call = call;
    this.config = configOf(call);
    this.deployment = config.map("deployment");
    this.blueprint = new ChildBlueprint(call, config.map("blueprint"), resources);
    this.own = call.subject().runner().runtimeProperties();
  }

  /** An operation's input replaces the property's parts. */
  static InputMap configOf(Invocation call) {
    InputMap properties = InputMap.propertiesOf(call.subject().runner());
    properties.refuse("a deployment must be in this engine", "client");
    properties.refuse("create them beforehand", "plugins", "secrets");
    InputMap given = InputMap.inputsOf(call).map("resource_config");
    return given.holding(properties.map("resource_config").values().withAll(given.values()));
  }

  private boolean isExternal() {
    return deployment.isOn("external_resource");
  }

  Outcome upload() throws IOException, InterruptedException {
    return isExternal() ? Outcome.done() : blueprint.upload();
  }

  Outcome create() throws InterruptedException {
    if (isExternal()) {
      return connect(List.of());
    }
    String id = deployment.text("id").orElse(call.subject().runner().id());
    if (!deployment.isOn("auto_inc_suffix")) {
      ProducerDeployment child = new ProducerDeployment(call, id);
      // One that a failed or ignored delete has left may be made of other values.
      boolean leftOver = child.isOwn();
      if (!create(id)) {
        return Outcome.aborted(
            "the deployment '%s' exists already; to use it, set external_resource".formatted(id));
      }
      if (!leftOver) {
        return Outcome.done();
      }
      ChildUpdate update = new ChildUpdate(child, blueprint.id(), deployment.map("inputs"));
      return call.waited().isZero() && update.differences().isEmpty()
          ? Outcome.done()
          : update.run();
    }
    // A suffix below the one that an earlier attempt took may have come free since.
    Optional<ProducerDeployment> earlier = made();
    boolean created = earlier.isPresent() && earlier.get().isOwn() && create(earlier.get().id());
    for (int suffix = 1; !created; suffix++) {
      created = create(id + "-" + suffix);
    }
    return Outcome.done();
  }

  private boolean create(String id) throws InterruptedException {
    return new ChildDeployment(new ProducerDeployment(call, id))
        .create(blueprint.id(), deployment.map("inputs"), labels(), ID);
  }

  private List<Label> labels() {
    List<Label> labels = new ArrayList<>();
    for (Value each : deployment.list("labels")) {
      if (!(each instanceof Value.Dict pairs)) {
        throw Refusal.invalid("each of a deployment's labels is a map, as in {team: blue}");
      }
      pairs
          .entries()
          .forEach((key, value) -> labels.add(new Label(key, call.marked(value).display())));
    }
    return labels;
  }

  /** Uses a deployment that exists, installed or not. */
  Outcome connect(List<Mirror> mirrors) throws InterruptedException {
    own.set(ID, Value.of(new ProducerDeployment(call, deployment.required("id")).require().id()));
    return mirror(mirrors);
  }

  Outcome mirror(List<Mirror> mirrors) throws InterruptedException {
    producer().mirror(mirrors, InputMap.propertiesOf(call.subject().runner()).text("on_change"));
    return Outcome.done();
  }

  /** Runs the workflow that the inputs name, if this node may run one on the deployment. */
  Outcome execute(List<Mirror> mirrors) throws InterruptedException {
    InputMap inputs = InputMap.inputsOf(call);
    String workflow = inputs.text("workflow_id").orElse("install");
    boolean leaving = workflow.equals("uninstall");
    if (leaving && (made().isEmpty() || producer().find().isEmpty())) {
      return Outcome.done();
    }
    ProducerDeployment producer = producer();
    Outcome ended = Outcome.done();
    if (producer.isOwn() || (isExternal() && config.isOn("reexecute"))) {
      ExecutionRequest request =
          request(producer, new ChildDeployment(producer).inPlaceOf(workflow), workflow);
      Optional<Value> queue = config.map("executions_start_args").values().get("queue");
      if (queue.equals(Optional.of(Value.of(false))) && producer.wouldQueue(request)) {
        return Outcome.failed(
            "the deployment '%s' is busy, and queue is false".formatted(producer.id()));
      }
      ended = producer.run(request, inputs.seconds("timeout"));
    }
    return ended instanceof Outcome.Done && !leaving ? mirror(mirrors) : ended;
  }

  private ExecutionRequest request(ProducerDeployment producer, String workflow, String configured)
      throws InterruptedException {
    if (!workflow.equals(configured)) {
      return producer.request(workflow);
    }
    InputMap arguments = config.map("executions_start_args");
    Set<String> others = new TreeSet<>(arguments.values().entries().keySet());
    others.removeAll(Set.of("parameters", "allow_custom_parameters", "force", "queue"));
    arguments.refuse(
        "only parameters, allow_custom_parameters, force and queue are",
        others.toArray(String[]::new));
    Value.Dict parameters = (Value.Dict) call.marked(arguments.map("parameters").values());
    if (workflow.equals("uninstall") && arguments.values().equals(IGNORING_BY_DEFAULT)) {
      parameters = ParentExecution.of(call).forUninstall();
    }
    return producer
        .request(workflow)
        .withParameters(Arguments.of(parameters))
        .withCustomParameters(arguments.isOn("allow_custom_parameters"))
        .withForce(arguments.isOn("force"));
  }

  Outcome checkStatus() throws InterruptedException {
    return run("check_status", Value.Dict.EMPTY);
  }

  Outcome heal() throws InterruptedException {
    return run("heal", ParentExecution.of(call).forHeal());
  }

  private Outcome run(String workflow, Value.Dict parameters) throws InterruptedException {
    ProducerDeployment producer = producer();
    return producer.isOwn() ? producer.run(workflow, parameters) : requireInstalled();
  }

  Outcome runFromRelationship() throws InterruptedException {
    InputMap inputs = InputMap.inputsOf(call);
    ProducerDeployment producer = producer();
    ExecutionRequest request =
        producer
            .request(inputs.required("workflow_id"))
            .withParameters(ChildDeployment.arguments(call, inputs.map("parameters")))
            .withCustomParameters(true);
    return producer.run(request, inputs.seconds("timeout"));
  }

  Outcome requireInstalled() throws InterruptedException {
    DeploymentInfo found = producer().require();
    return found.state() == DeploymentState.STARTED
        ? Outcome.done()
        : Outcome.aborted("the deployment '%s' is not installed".formatted(found.id()));
  }

  /** Returns what an update would change. */
  Outcome drift() throws IOException, InterruptedException {
    ProducerDeployment producer = producer();
    List<String> differences = List.of();
    if (namesAnotherDeployment()) {
      differences = List.of("deployment.id");
    } else if (producer.isOwn()) {
      differences =
          new ChildUpdate(producer, blueprint.provide(), deployment.map("inputs")).differences();
    }
    return Outcome.done(Value.Items.texts(differences.stream()));
  }

  Outcome update() throws IOException, InterruptedException {
    ProducerDeployment producer = producer();
    if (namesAnotherDeployment()) {
      return Outcome.aborted(
          "it stands for '%s', and its id is now '%s': put it in the reinstall list"
              .formatted(producer.id(), deployment.required("id")));
    }
    if (!producer.isOwn()) {
      return Outcome.done();
    }
    String blueprintId = blueprint.provide();
    Outcome ended = new ChildUpdate(producer, blueprintId, deployment.map("inputs")).run();
    if (ended instanceof Outcome.Done) {
      blueprint.moveTo(blueprintId);
      List<Label> labels = labels();
      producer.ask(
          engine -> engine.deployments().addLabels(producer.id(), labels, producer.caller()));
    }
    return ended;
  }

  /** A preview cannot see this where a function gives the id. Only a reinstall fixes it. */
  private boolean namesAnotherDeployment() throws InterruptedException {
    String suffix = deployment.isOn("auto_inc_suffix") ? "(-[0-9]+)?" : "";
    String present = producer().id();
    return deployment
            .text("id")
            .filter(id -> !present.matches(Pattern.quote(id) + suffix))
            .isPresent()
        && !ParentExecution.of(call).forbidsReinstall();
  }

  Outcome delete() throws InterruptedException {
    Optional<ProducerDeployment> child = made();
    Outcome deleted =
        child.isPresent() ? new ChildDeployment(child.get()).delete(false) : Outcome.done();
    if (!(deleted instanceof Outcome.Done)) {
      return deleted;
    }
    Stream.of("deployment", "capabilities").map(ValuePath::of).forEach(own::remove);
    return isExternal() ? Outcome.done() : blueprint.delete();
  }

  private ProducerDeployment producer() {
    return made()
        .orElseThrow(() -> Refusal.conflict("no deployment has been created or connected"));
  }

  private Optional<ProducerDeployment> made() {
    return own.get(ID).map(id -> new ProducerDeployment(call, id.display()));
  }
}
