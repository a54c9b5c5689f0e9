package dev.orrery.engine.operation;

import dev.orrery.api.OperationRef;
import dev.orrery.dsl.api.Evaluator;
import dev.orrery.dsl.api.Scope;
import dev.orrery.dsl.api.plan.Executor;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Operation;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.plugin.InstalledPlugins;
import dev.orrery.engine.store.content.PlanRevision;
import dev.orrery.engine.store.content.StoredFileList;
import dev.orrery.spi.plugin.Agent;
import dev.orrery.spi.workflow.Step;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;

/** A step's operation in its place: whose step it is, and what the plan maps it to. */
public record ResolvedOperation(
    Layout layout, String ownerId, Step.RunOperation step, Operation mapping) {
  /**
   * Looks the step up in the plan.
   *
   * @throws IllegalArgumentException if the plan does not map it
   */
  public static ResolvedOperation of(Layout layout, String ownerId, Step.RunOperation step) {
    Operation mapping =
        step.mappingIn(layout.nodeOf(layout.instance(ownerId)))
            .orElseThrow(() -> new IllegalArgumentException(step.on(ownerId) + " is not mapped"));
    return new ResolvedOperation(layout, ownerId, PlanRevision.removedFrom(step), mapping);
  }

  public OperationRef ref() {
    return step.on(ownerId);
  }

  /** The plan's inputs, and over them the step's own. */
  public Map<String, Expression> inputs() {
    Map<String, Expression> all = new LinkedHashMap<>(mapping.inputs());
    step.inputs().entries().forEach((name, value) -> all.put(name, Expression.parse(value)));
    return all;
  }

  /** The relationship's target, if the operation is a relationship's. */
  Optional<String> targetId() {
    return step.along().map(along -> along.link().targetId());
  }

  public String pluginName() {
    return InstalledPlugins.ownName(mapping.plugin());
  }

  /** The prefixes that its files are looked for under: its script's, then its node's. */
  Stream<String> namespaces() {
    return Stream.concat(
            Stream.ofNullable(mapping.inputs().get("script_path"))
                .map(script -> script.asWritten().display()),
            Stream.of(layout.nodeOf(layout.instance(ownerId)).id()))
        .map(StoredFileList::prefixOf)
        .distinct();
  }

  public Scope scope() {
    return step.along()
        .map(along -> Scope.relationship(ownerId, along.link().targetId()))
        .orElse(Scope.node(ownerId));
  }

  /** The agent that should run the operation; none if it runs where the engine does. */
  Optional<Agent> agent(Evaluator evaluator) {
    return mapping.executor() == Executor.CENTRAL
        ? Optional.empty()
        : layout
            .instance(ref().runnerId())
            .hostId()
            .map(layout::instance)
            .flatMap(host -> agentOn(host, evaluator));
  }

  /** Only these settings are evaluated: their siblings may be secrets that are never needed. */
  private Optional<Agent> agentOn(NodeInstance host, Evaluator evaluator) {
    Map<String, Expression> properties = layout.nodeOf(host).properties();
    Function<Expression, Value> value = each -> evaluator.evaluate(each, Scope.node(host.id()));
    Function<String, Value> property =
        name -> Optional.ofNullable(properties.get(name)).map(value).orElse(Value.none());
    Value wanted = property.apply("install_agent");
    if (wanted.equals(Value.of(false))) {
      return Optional.empty();
    }
    BooleanSupplier isWindows =
        () -> property.apply("os_family").display().equalsIgnoreCase("windows");
    return Optional.ofNullable(properties.get("agent_config"))
        .flatMap(config -> config.asDict().or(() -> Expression.of(value.apply(config)).asDict()))
        .map(config -> config.get("install_method"))
        .map(value)
        .filter(method -> method.truthy() && !wanted.equals(Value.of(true)))
        .map(Value::display)
        .or(() -> Optional.of("remote"))
        .filter(method -> !method.equals("none"))
        .map(method -> new Agent(host.nodeId(), method, isWindows.getAsBoolean()));
  }
}
