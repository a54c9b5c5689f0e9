package dev.orrery.server.http;

import dev.orrery.rest.access.AuthenticatedUser;
import dev.orrery.rest.access.Login;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.route.ApiResponse;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.route.Routes;
import dev.orrery.rest.support.Futures;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Takes a request through its stages: log-in, body, route. Only the first and the last hold a
 * thread, so a slow client holds none.
 */
final class RequestDispatcher implements AutoCloseable {
  /** A log-in is all that is read from someone unknown. */
  private static final long LARGEST_OPEN_BODY = 16 * 1024;

  /** What the largest body may take of the heap, parsed and copied, beside all other work. */
  private static final long HEAP_FOR_LARGE_BODY = 256L << 20;

  /** A response, and the credentials on which it rests for as long as it stays open. */
  record Answer(ApiResponse response, Login login) {}

  private final ServerSettings settings;
  private final Router router;
  private final ThreadPoolExecutor threads;
  private final ThreadPoolExecutor threadsForLargeBodies;

  RequestDispatcher(ServerSettings settings, Router router) {
    this.settings = settings;
    this.router = router;
    threads = pool(settings.threads(), "route");
    long fitting = Runtime.getRuntime().maxMemory() / HEAP_FOR_LARGE_BODY;
    threadsForLargeBodies =
        pool((int) Math.max(1, Math.min(fitting, settings.threads())), "large-request");
  }

  private ThreadPoolExecutor pool(int size, String name) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            size,
            size,
            1,
            TimeUnit.MINUTES,
            new ArrayBlockingQueue<>(settings.backlog()),
            Futures.daemons(name));
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  /** It never fails, and does not block. */
  CompletionStage<Answer> answer(HttpIncomingRequest incoming) {
    long began = System.nanoTime();
    Optional<Route> route = router.routeOf(incoming);
    return route
        .filter(found -> found.kind() == Route.Kind.HEALTH_CHECK)
        .map(check -> checkHealth(check, incoming))
        .orElseGet(() -> on(threads, () -> admit(incoming, route)).thenCompose(answer -> answer))
        .exceptionally(failure -> new Answer(Routes.explain(failure), Router.NOBODY))
        .whenComplete(
            (answer, none) -> {
              Duration taken = Duration.ofNanos(System.nanoTime() - began);
              router.observer().answered(route, answer.response().status(), taken);
            });
  }

  /** Its wait does not count among the open streams, which may be too many. */
  private static CompletionStage<Answer> checkHealth(Route check, HttpIncomingRequest incoming) {
    ApiResponse response = Routes.run(check, AuthenticatedUser.NOBODY, incoming);
    return (response.content() instanceof StreamedResponses.Later later
            ? later.response()
            : CompletableFuture.completedStage(response))
        .thenApply(health -> new Answer(health, Router.NOBODY));
  }

  private CompletionStage<Answer> admit(HttpIncomingRequest incoming, Optional<Route> asked) {
    CompletableFuture<Login> admitted = router.admit(incoming, asked);
    Function<Login, CompletionStage<Answer>> next =
        login -> receiveAndRun(incoming, asked.orElseThrow(), login);
    // An answer that comes later does so on a thread of the platform's, which no route may block.
    return admitted.thenCompose(
        admitted.isDone()
            ? next
            : login -> on(threads, () -> next.apply(login)).thenCompose(answer -> answer));
  }

  private CompletionStage<Answer> receiveAndRun(
      HttpIncomingRequest incoming, Route route, Login login) {
    HttpRequestBody body = incoming.body();
    Supplier<Answer> work =
        () -> new Answer(Routes.run(route, login.who(), incoming).offTheHeap(), login);
    CompletableFuture<?> received = body.receive(largestBody(route, login.who().role()));
    if (received.isDone() && !received.isCompletedExceptionally() && !body.isLarge()) {
      return CompletableFuture.completedStage(work.get());
    }
    return received.thenCompose(
        done ->
            on(
                body.isLarge() ? threadsForLargeBodies : threads,
                () -> {
                  if (!login.isStillValid()) {
                    throw ApiError.unauthorized();
                  }
                  return work.get();
                }));
  }

  private long largestBody(Route route, Role role) {
    if (role == Role.NOBODY) {
      return LARGEST_OPEN_BODY;
    }
    return route.kind() == Route.Kind.UPLOAD && role.covers(Role.OPERATOR)
        ? settings.largestUpload()
        : settings.largestBody();
  }

  private static <T> CompletionStage<T> on(Executor pool, Supplier<T> work) {
    try {
      return CompletableFuture.supplyAsync(work, pool);
    } catch (RejectedExecutionException full) {
      return CompletableFuture.failedStage(
          ApiError.unavailable("the server has too many requests"));
    }
  }

  @Override
  public void close() {
    threads.shutdown();
    threadsForLargeBodies.shutdown();
  }
}
