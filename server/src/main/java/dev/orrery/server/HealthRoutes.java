package dev.orrery.server;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.orrery.api.Cluster;
import dev.orrery.api.Refusal;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.route.ApiResponse;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.support.Futures;
import dev.orrery.rest.view.JsonBuilder;
import dev.orrery.server.http.StreamedResponses;
import dev.orrery.spi.storage.Storage;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a load balancer asks. Neither route waits for the threads of the others. */
final class HealthRoutes implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(HealthRoutes.class);
  private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(5);

  private final Storage storage;
  private final Optional<Cluster> cluster;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(Futures.daemons("readiness"));
  private CompletableFuture<ApiResponse> latestCheck =
      CompletableFuture.completedFuture(noDatabase());

  HealthRoutes(Storage storage, Optional<Cluster> cluster) {
    this.storage = storage;
    this.cluster = cluster;
  }

  List<Route> all() {
    return List.of(
        Route.of("GET /health", Role.NOBODY, any -> status("alive")).as(Route.Kind.HEALTH_CHECK),
        Route.of("GET /ready", Role.NOBODY, any -> readiness()).as(Route.Kind.HEALTH_CHECK));
  }

  /** All who ask while a check runs share it. */
  private synchronized ApiResponse readiness() {
    if (latestCheck.isDone()) {
      latestCheck = CompletableFuture.supplyAsync(this::check, thread);
    }
    return StreamedResponses.later(
        latestCheck.copy().completeOnTimeout(noDatabase(), TIME_TO_ANSWER.toSeconds(), SECONDS));
  }

  /** Anyone may ask, so the storage's own words, with their paths, go only to the log. */
  private ApiResponse check() {
    if (!cluster.map(HealthRoutes::isUp).orElse(true)) {
      return ApiError.unavailable("this node is not up in a cluster").response();
    }
    try {
      var unused = storage.logs().position();
      return status("ready");
    } catch (Refusal e) {
      LOG.warn("Not ready: {}", e.getMessage());
      return noDatabase();
    }
  }

  private static boolean isUp(Cluster cluster) {
    return Futures.await(cluster.nodes()).stream()
        .anyMatch(node -> node.self() && node.status().equals("up"));
  }

  private static ApiResponse status(String word) {
    return ApiResponse.json(200, new JsonBuilder().text("status", word).build());
  }

  private static ApiResponse noDatabase() {
    return ApiError.unavailable("the database does not answer").response();
  }

  @Override
  public void close() {
    thread.shutdown();
  }
}
