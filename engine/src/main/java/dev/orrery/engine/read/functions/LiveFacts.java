package dev.orrery.engine.read.functions;

import dev.orrery.api.Dependency;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.Label;
import dev.orrery.dsl.api.EvaluationException;
import dev.orrery.dsl.api.Evaluator;
import dev.orrery.dsl.api.RuntimeFacts;
import dev.orrery.dsl.api.Scope;
import dev.orrery.dsl.api.plan.Intrinsic;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Output;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.read.replay.DeploymentReplay;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Answers a deployment's functions from the store as it is now. Every answer may block. */
final class LiveFacts extends JournaledFacts {
  private static final int MOST_CAPABILITIES_IN_A_ROW = 20;

  private final FunctionEnvironment functions;
  private final List<String> reading;
  private final Consumer<String> secretsRead;

  /**
   * Makes them.
   *
   * @param reading the capabilities that wait for these answers, the outermost first
   */
  LiveFacts(
      FunctionEnvironment functions,
      Supplier<DeploymentInfo> deployment,
      RuntimeFacts instances,
      List<String> reading,
      Consumer<String> secretsRead) {
    super(deployment, instances);
    this.functions = functions;
    this.reading = reading;
    this.secretsRead = secretsRead;
  }

  @Override
  public Optional<Value> inPlaceOf(Intrinsic function, List<Value> arguments) {
    if (!functions.simulated || has(function, arguments.get(0).display())) {
      return Optional.empty();
    }
    String names = arguments.stream().map(Value::display).collect(Collectors.joining(", "));
    return Optional.of(Value.of("<" + function.written() + ": " + names + ">"));
  }

  /** Whether the store has what a call with this first argument asks about. */
  private boolean has(Intrinsic function, String first) {
    return switch (function) {
      case GET_CAPABILITY -> exists(first);
      case GET_ENVIRONMENT_CAPABILITY ->
          label(Label.PARENT).stream().limit(1).anyMatch(this::exists);
      case GET_SECRET -> functions.vault.secret(first).isPresent();
      case GET_LABEL -> !label(first).isEmpty();
      case GET_SYS, GET_CONSUMERS -> true;
      default -> false;
    };
  }

  private boolean exists(String deploymentId) {
    return functions.catalog.deployment(deploymentId).isPresent();
  }

  @Override
  public Value secret(String name) {
    String text =
        functions
            .vault
            .secret(name)
            .orElseThrow(() -> new EvaluationException("there is no secret '%s'".formatted(name)));
    secretsRead.accept(name);
    return Sensitives.mark(Value.of(text));
  }

  @Override
  public Value decrypt(Value value) {
    return functions.vault.decrypt(value);
  }

  @Override
  public Value capability(String deploymentId, String name) {
    List<String> chain = andThen(deploymentId + "." + name);
    DeploymentReplay producer = functions.stateLoader.of(deploymentId);
    if (!producer.deployment().exists()) {
      throw new EvaluationException("there is no deployment '%s'".formatted(deploymentId));
    }
    Layout layout = functions.contents.layout(producer.deployment().topology());
    Output capability = layout.plan().capabilities().get(name);
    if (capability == null) {
      throw new EvaluationException(
          "the deployment '%s' has no capability '%s'".formatted(deploymentId, name));
    }
    RuntimeFacts theirs =
        new LiveFacts(functions, producer::info, producer.states(), chain, secretsRead);
    return new Evaluator(layout, theirs).evaluate(capability.value(), Scope.deployment());
  }

  private List<String> andThen(String capability) {
    List<String> chain = Stream.concat(reading.stream(), Stream.of(capability)).toList();
    if (reading.contains(capability)) {
      throw new EvaluationException(
          "capabilities read each other in a cycle: "
              + String.join(" -> ", chain.subList(chain.indexOf(capability), chain.size())));
    }
    if (chain.size() > MOST_CAPABILITIES_IN_A_ROW) {
      throw new EvaluationException(
          "more than %d capabilities lead one to the next".formatted(MOST_CAPABILITIES_IN_A_ROW));
    }
    return chain;
  }

  @Override
  public Map<String, String> consumers() {
    Map<String, String> names = new TreeMap<>();
    for (Dependency each : functions.catalog.consumersOf(deployment().id())) {
      functions
          .catalog
          .deployment(each.consumerId())
          .ifPresent(consumer -> names.put(consumer.id(), consumer.displayName()));
    }
    return names;
  }
}
