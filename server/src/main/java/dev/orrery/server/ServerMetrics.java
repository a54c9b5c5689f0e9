package dev.orrery.server;

import dev.orrery.api.Activities;
import dev.orrery.api.DeploymentState;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.Orrery;
import dev.orrery.api.list.Condition;
import dev.orrery.api.list.ListQuery;
import dev.orrery.api.list.Lists;
import dev.orrery.rest.route.ApiResponse;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.support.Futures;
import dev.orrery.server.http.Router;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What Prometheus reads, and the log's line for each request. */
final class ServerMetrics implements Router.Observer, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ServerMetrics.class);

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final HealthGauges health = new HealthGauges(registry);
  private final Orrery engine;
  private final Activities.Watch executions;
  private final Map<DeploymentState, Long> deployments = new EnumMap<>(DeploymentState.class);
  private final Map<ExecutionStatus, Long> unfinished = new EnumMap<>(ExecutionStatus.class);

  ServerMetrics(Orrery engine) {
    this.engine = engine;
    executions = engine.observe(new ExecutionMetrics(registry));
    Stream.of(
            new JvmMemoryMetrics(),
            new JvmThreadMetrics(),
            new ProcessorMetrics(),
            new UptimeMetrics())
        .forEach(each -> each.bindTo(registry));
    for (DeploymentState state :
        List.of(DeploymentState.CREATED, DeploymentState.STARTED, DeploymentState.STOPPED)) {
      deployments.put(state, 0L);
      Gauge.builder("orrery.deployments", () -> deployments.getOrDefault(state, 0L))
          .tag("state", state.label())
          .register(registry);
    }
    for (var status : Stream.of(ExecutionStatus.values()).filter(it -> !it.hasEnded()).toList()) {
      unfinished.put(status, 0L);
      Gauge.builder("orrery.executions.unfinished", () -> unfinished.getOrDefault(status, 0L))
          .tag("status", status.label())
          .register(registry);
    }
  }

  @Override
  public void answered(Optional<Route> route, int status, Duration taken) {
    String name = route.map(Route::toString).orElse("none");
    registry
        .timer("orrery.http.requests", "route", name, "status", String.valueOf(status))
        .record(taken);
    LOG.debug("{} answered {} in {} ms", name, status, taken.toMillis());
  }

  synchronized ApiResponse scrape() {
    Lists lists = engine.lists();
    health.refresh(lists);
    deployments.replaceAll(
        (state, was) -> Futures.await(lists.deployments(count("state", state.label()))).total());
    unfinished.replaceAll(
        (status, was) -> Futures.await(lists.executions(count("status", status.label()))).total());
    return ApiResponse.text(200, "text/plain; version=0.0.4; charset=utf-8", registry.scrape());
  }

  private static ListQuery count(String field, String value) {
    return ListQuery.where(Condition.is(field, value)).page(0, 0);
  }

  @Override
  public void close() {
    executions.close();
    registry.close();
  }
}
