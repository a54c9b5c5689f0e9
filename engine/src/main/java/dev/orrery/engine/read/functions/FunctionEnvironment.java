package dev.orrery.engine.read.functions;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.OutsideReads;
import dev.orrery.dsl.api.RuntimeFacts;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.PluginProperties;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.StateLoader;
import dev.orrery.engine.read.replay.StoredSnapshots;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.vault.MasterKeySource;
import dev.orrery.engine.store.vault.Vault;
import dev.orrery.spi.storage.Catalog;
import dev.orrery.spi.storage.Storage;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The one way from a deployment's functions to what lies outside its topology. Nothing is read
 * until a function asks, and then it may block.
 */
public final class FunctionEnvironment {
  final Catalog catalog;
  final StateLoader stateLoader;
  final ContentStore contents;
  final Vault vault;

  /** Whether what the store lacks reads as its own name, in place of an error. */
  final boolean simulated;

  public FunctionEnvironment(
      Catalog catalog,
      StateLoader stateLoader,
      ContentStore contents,
      Vault vault,
      boolean simulated) {
    this.catalog = catalog;
    this.stateLoader = stateLoader;
    this.contents = contents;
    this.vault = vault;
    this.simulated = simulated;
  }

  /** What a simulation has left in its store. Reading it stores nothing. */
  public static FunctionEnvironment ofSimulated(Storage storage) {
    ContentStore contents = new ContentStore(storage.blobs());
    var snapshots = new StoredSnapshots(storage.snapshots(), Runnable::run, Integer.MAX_VALUE);
    Vault vault = new Vault(storage.safe(), MasterKeySource.FIXED, Pattern.compile("(?!)"), true);
    return new FunctionEnvironment(
        storage.catalog(),
        new StateLoader(storage.history(), contents, snapshots),
        contents,
        vault,
        true);
  }

  /**
   * All that the deployment's functions may ask.
   *
   * @param instances is asked for runtime properties only
   */
  public RuntimeFacts factsOf(String deploymentId, RuntimeFacts instances) {
    return factsOf(
        () -> catalog.deployment(deploymentId).orElseThrow(() -> Deployment.missing(deploymentId)),
        instances);
  }

  /**
   * The deployment's sensitive inputs and properties, and the secrets that it names, which a script
   * may come upon without asking.
   */
  public Value sensitiveValuesOf(Layout layout) {
    Stream<Value> secrets =
        OutsideReads.secretsIn(layout.plan()).stream()
            .flatMap(name -> vault.secret(name).stream())
            .map(text -> Sensitives.mark(Value.of(text)));
    Stream<Value> properties =
        Stream.concat(
                layout.plan().nodes().values().stream().map(Node::properties),
                layout.plan().plugins().values().stream()
                    .map(each -> new PluginProperties(each).values()))
            .flatMap(each -> each.values().stream())
            .map(Expression::asWritten);
    return readable(
        Stream.concat(
            Stream.concat(secrets, layout.topology().inputs().entries().values().stream()),
            properties));
  }

  /** Those that have something sensitive in them, decrypted. */
  public Value readable(Stream<Value> values) {
    try {
      return new Value.Items(
          values.filter(Sensitives::isIn).distinct().map(vault::decrypt).toList());
    } catch (Refusal e) {
      if (e.reason() == Refusal.Reason.UNAVAILABLE) {
        throw e;
      }
      return Value.none(); // An operation that reads one of them fails, and says why.
    }
  }

  /** Whether {@code get_secret} would have an answer. */
  public boolean hasSecret(String name) {
    return simulated || vault.secret(name).isPresent();
  }

  public RuntimeFacts factsOf(DeploymentReplay replay) {
    return factsOf(replay::info, replay.states());
  }

  public RuntimeFacts factsOf(Supplier<DeploymentInfo> deployment, RuntimeFacts instances) {
    return new LiveFacts(this, deployment, instances, List.of(), any -> {});
  }

  /** The same, and it passes on the name of each secret that a function reads. */
  public RuntimeFacts factsOf(DeploymentReplay replay, Consumer<String> secretsRead) {
    return new LiveFacts(this, replay::info, replay.states(), List.of(), secretsRead);
  }
}
