package dev.orrery.engine.composition;

import dev.orrery.api.Caller;
import dev.orrery.api.Dependency;
import dev.orrery.api.DeploymentState;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.Executions;
import dev.orrery.api.Refusal;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.Order;
import dev.orrery.engine.deployment.PlannedPhase;
import dev.orrery.engine.deployment.Request;
import dev.orrery.engine.deployment.Requests;
import dev.orrery.engine.replay.Replay;
import dev.orrery.engine.workflow.RefreshProxies;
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
public record Refresher(
    Requests requests, Catalog catalog, Producers producers, Orders orders, Executions executions) {

  private static final Logger LOG = LoggerFactory.getLogger(Refresher.class);

  /** Makes the order that a request stands for. May block. */
  public interface Orders {
    Order of(ExecutionRequest request, Replay deployment);
  }

  /** Completes when each has been looked into, and what followed from it has ended. */
  public CompletionStage<Void> lookInto(Supplier<List<Notice>> notices) {
    return requests
        .call(notices)
        .thenCompose(found -> Stages.all(found.stream().map(this::lookInto)));
  }

  private CompletionStage<?> lookInto(Notice notice) {
    return requests
        .call(() -> holdersBehind(notice.dependency()))
        .thenCompose(
            found -> {
              List<String> started = new CopyOnWriteArrayList<>();
              return Stages.all(found.stream().map(each -> journalRefresh(each, started)))
                  .thenCompose(
                      journaled ->
                          requests.call(
                              () -> {
                                catalog.dismiss(notice);
                                return started.stream()
                                    .filter(id -> catalog.execution(id).isPresent())
                                    .toList();
                              }));
            })
        .thenCompose(started -> Stages.all(started.stream().map(executions::drive)));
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
        ? new Dependencies(catalog).holdersOfValuesFrom(dependency.consumerId())
        : List.of();
  }

  private CompletionStage<?> journalRefresh(Dependency dependency, List<String> started) {
    return requests.submit(
        dependency.consumerId(),
        () -> {
          Optional<Request.Refresh> refresh = refresh(dependency);
          refresh.ifPresent(each -> started.add(each.last().executionId()));
          return refresh.map(Request.class::cast);
        });
  }

  /** A side that is busy needs no look now: its next seal leaves another notice. */
  private Optional<Request.Refresh> refresh(Dependency dependency) {
    String producerId = dependency.producerId();
    Deployment before = producers.world().replays().deploymentOf(dependency.consumerId());
    if (!before.exists() || before.busy().isPresent() || !producers.find(producerId).isReady()) {
      return Optional.empty();
    }
    Replay consumer = producers.world().replays().of(dependency.consumerId());
    return producers
        .read(producerId, dependency.consumerId())
        .filter(reading -> Producers.neighbour(producerId, reading.replay().deployment()).isReady())
        .filter(any -> consumer.deployment().busy().isEmpty())
        .map(reading -> Renewal.of(consumer, producerId, reading))
        .filter(renewal -> !renewal.subscriptions().isEmpty())
        .map(renewal -> request(dependency, consumer, renewal));
  }

  private Request.Refresh request(Dependency dependency, Replay consumer, Renewal renewal) {
    String asker = new Caller(dependency.producerId(), "outputs").name();
    Function<String, Order> orderFor =
        workflow ->
            orders.of(ExecutionRequest.of(dependency.consumerId(), workflow, asker), consumer);
    PlannedPhase phase =
        PlannedPhase.plain("refresh", producers.world().archive().put(renewal.schedule()));
    return new Request.Refresh(
        renewal.subscriptions(),
        new Request.Start(
            orderFor.apply(RefreshProxies.NAME),
            Optional.of(phase),
            consumer.deployment().chain().version()),
        renewal.followers().stream()
            .flatMap(workflow -> unlessGone(orderFor, workflow).stream())
            .toList());
  }

  /** An update may have removed the workflow, which is no reason to keep the old values. */
  private static Optional<Order> unlessGone(Function<String, Order> orderFor, String workflow) {
    try {
      return Optional.of(orderFor.apply(workflow));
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
