package dev.orrery.engine.read.functions;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.dsl.api.EvaluationException;
import dev.orrery.dsl.api.RuntimeFacts;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** What a deployment's own journal can tell its functions. An audit knows no more than this. */
public sealed class JournaledFacts implements RuntimeFacts permits LiveFacts {
  /** There is one tenant, under the name that Cloudify gives its first. */
  private static final String TENANT = "default_tenant";

  private final Supplier<DeploymentInfo> deployment;
  private final RuntimeFacts instances;

  /**
   * Joins the two.
   *
   * @param instances is asked for runtime properties and states only
   */
  public JournaledFacts(Supplier<DeploymentInfo> deployment, RuntimeFacts instances) {
    this.deployment = deployment;
    this.instances = instances;
  }

  final DeploymentInfo deployment() {
    return deployment.get();
  }

  @Override
  public final Optional<Value> runtimeProperty(String instanceId, ValuePath path) {
    return instances.runtimeProperty(instanceId, path);
  }

  @Override
  public final List<String> label(String key) {
    return deployment().valuesOf(key);
  }

  @Override
  public final Value system(String entity, String property) {
    return Value.of(
        switch (entity + " " + property) {
          case "tenant name" -> TENANT;
          case "deployment id" -> deployment().id();
          case "deployment name" -> deployment().displayName();
          case "deployment blueprint" -> deployment().blueprintId();
          case "deployment owner" -> deployment().createdBy();
          default -> throw new EvaluationException("a %s has no %s".formatted(entity, property));
        });
  }

  @Override
  public final List<String> deploymentsIn(String groupId) {
    throw new EvaluationException(
        "deployment groups are not supported; read each deployment with get_capability");
  }

  @Override
  public Value secret(String name) {
    throw unknown("a secret");
  }

  @Override
  public Value capability(String deploymentId, String name) {
    throw unknown("another deployment");
  }

  @Override
  public Map<String, String> consumers() {
    throw unknown("who used it");
  }

  private static EvaluationException unknown(String what) {
    return new EvaluationException(
        "the value is unknown, since %s is no part of a deployment's history".formatted(what));
  }

  @Override
  public final String state(String instanceId) {
    return instances.state(instanceId);
  }
}
