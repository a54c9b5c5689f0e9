package dev.orrery.app.server;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.DeploymentState;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.Orrery;
import dev.orrery.app.http.core.Router;
import dev.orrery.rest.route.ApiResponse;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.support.Futures;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What Prometheus reads, and the log's line for each request. */
final class ServerMetrics implements Router.Observer, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ServerMetrics.class);

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Orrery engine;
  private Map<DeploymentState, Long> deployments = Map.of();
  private Map<ExecutionStatus, Long> unfinished = Map.of();

  ServerMetrics(Orrery engine) {
    this.engine = engine;
    Stream.of(
            new JvmMemoryMetrics(),
            new JvmThreadMetrics(),
            new ProcessorMetrics(),
            new UptimeMetrics())
        .forEach(each -> each.bindTo(registry));
    for (DeploymentState state :
        List.of(DeploymentState.CREATED, DeploymentState.STARTED, DeploymentState.STOPPED)) {
      Gauge.builder("orrery.deployments", () -> deployments.getOrDefault(state, 0L))
          .tag("state", state.label())
          .register(registry);
    }
    for (var status : Stream.of(ExecutionStatus.values()).filter(it -> !it.hasEnded()).toList()) {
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
    deployments =
        Futures.await(engine.deployments().list()).stream()
            .collect(Collectors.groupingBy(DeploymentInfo::state, Collectors.counting()));
    unfinished =
        Futures.await(engine.executions().unfinished()).stream()
            .collect(Collectors.groupingBy(ExecutionInfo::status, Collectors.counting()));
    return ApiResponse.text(200, "text/plain; version=0.0.4; charset=utf-8", registry.scrape());
  }

  @Override
  public void close() {
    registry.close();
  }
}
