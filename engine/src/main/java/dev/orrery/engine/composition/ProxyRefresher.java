package dev.orrery.engine.composition;

import dev.orrery.api.Caller;
import dev.orrery.api.Dependency;
import dev.orrery.api.DeploymentState;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.Executions;
import dev.orrery.api.Refusal;
import dev.orrery.engine.dependency.DependencyRules;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.DeploymentChange;
import dev.orrery.engine.deployment.DeploymentGateway;
import dev.orrery.engine.deployment.ExecutionSpec;
import dev.orrery.engine.deployment.PlannedPhase;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.StateLoader;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.workflow.registry.RefreshProxies;
import dev.orrery.spi.plugin.Neighbour;
import dev.orrery.spi.storage.Catalog;
import dev.orrery.spi.storage.Notice;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps proxies' values live. Each seal leaves a {@link Notice} for the proxies at either side of
 * it, in the same transaction, so neither a crash nor a busy deployment loses a change. Looking
 * into one compares the values, and journals those that differ as an execution of the consumer.
 */
public record ProxyRefresher(
    DeploymentGateway gateway,
    Catalog catalog,
    StateLoader stateLoader,
    ContentStore contents,
    ProducerReader producers,
    SpecFactory specs,
    Executions executions) {

  private static final Logger LOG = LoggerFactory.getLogger(ProxyRefresher.class);

  /** Makes the spec that a request stands for. May block. */
  public interface SpecFactory {
    ExecutionSpec of(ExecutionRequest request, DeploymentReplay deployment);
  }

  /** Completes when each has been checked, and what followed from it has ended. */
  public CompletionStage<Void> check(Supplier<List<Notice>> notices) {
    return gateway
        .call(notices)
        .thenCompose(found -> CompletionStages.all(found.stream().map(this::check)));
  }

  private CompletionStage<?> check(Notice notice) {
    return gateway
        .call(() -> holdersBehind(notice.dependency()))
        .thenCompose(
            found -> {
              List<String> started = new CopyOnWriteArrayList<>();
              return CompletionStages.all(found.stream().map(each -> journalRefresh(each, started)))
                  .thenCompose(journaled -> gateway.call(() -> dismiss(notice, started)));
            })
        .thenCompose(started -> CompletionStages.all(started.stream().map(executions::drive)));
  }

  /** Returns those of the refreshes that were journaled. */
  private List<String> dismiss(Notice notice, List<String> started) {
    catalog.dismiss(notice);
    return started.stream().filter(id -> catalog.execution(id).isPresent()).toList();
  }

  /**
   * A function holds nothing itself, but may pass a value on to those who hold its deployment's.
   */
  private List<Dependency> holdersBehind(Dependency dependency) {
    if (dependency.kind() != Dependency.Kind.FUNCTION) {
      return List.of(dependency);
    }
    // A function needs no installed producer. One that is busy, or on its way down, says nothing
    // yet.
    Neighbour producer = producers.find(dependency.producerId());
    return producer.idle()
            && producer.info().filter(found -> found.state() != DeploymentState.STOPPED).isPresent()
        ? new DependencyRules(catalog).holdersOfValuesFrom(dependency.consumerId())
        : List.of();
  }

  private CompletionStage<?> journalRefresh(Dependency dependency, List<String> started) {
    return gateway.submit(
        dependency.consumerId(),
        () -> {
          Optional<DeploymentChange.Refresh> refresh = refresh(dependency);
          refresh.ifPresent(each -> started.add(each.last().executionId()));
          return refresh.map(DeploymentChange.class::cast);
        });
  }

  /** A side that is busy needs no look now: its next seal leaves another notice. */
  private Optional<DeploymentChange.Refresh> refresh(Dependency dependency) {
    String producerId = dependency.producerId();
    Deployment before = stateLoader.deploymentOf(dependency.consumerId());
    if (!before.exists() || before.busy().isPresent() || !producers.find(producerId).isReady()) {
      return Optional.empty();
    }
    DeploymentReplay consumer = stateLoader.of(dependency.consumerId());
    return producers
        .read(producerId, dependency.consumerId())
        .filter(
            reading ->
                ProducerReader.neighbour(producerId, reading.replay().deployment()).isReady())
        .filter(any -> consumer.deployment().busy().isEmpty())
        .map(reading -> ProxyUpdate.of(consumer, producerId, reading))
        .filter(update -> !update.subscriptions().isEmpty())
        .map(update -> request(dependency, consumer, update));
  }

  private DeploymentChange.Refresh request(
      Dependency dependency, DeploymentReplay consumer, ProxyUpdate update) {
    String asker = new Caller(dependency.producerId(), "outputs").name();
    Function<String, ExecutionSpec> specFor =
        workflow ->
            specs.of(ExecutionRequest.of(dependency.consumerId(), workflow, asker), consumer);
    PlannedPhase phase = PlannedPhase.plain("refresh", contents.put(update.schedule()));
    return new DeploymentChange.Refresh(
        update.subscriptions(),
        new DeploymentChange.Start(
            specFor.apply(RefreshProxies.NAME),
            Optional.of(phase),
            consumer.deployment().head().version()),
        update.followers().stream()
            .flatMap(workflow -> unlessGone(specFor, workflow).stream())
            .toList());
  }

  /** An update may have removed the workflow, which is no reason to keep the old values. */
  private static Optional<ExecutionSpec> unlessGone(
      Function<String, ExecutionSpec> specFor, String workflow) {
    try {
      return Optional.of(specFor.apply(workflow));
    } catch (Refusal e) {
      if (e.reason() == Refusal.Reason.UNAVAILABLE) {
        throw e;
      }
      LOG.warn(
          "The workflow {} cannot follow a change of a proxy's values: {}",
          workflow,
          e.getMessage());
      return Optional.empty();
    }
  }
}
