package dev.orrery.server.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.Activities;
import dev.orrery.api.Activity;
import dev.orrery.api.Refusal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Iterator;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.commons.io.function.Uncheck;

/**
 * The client's end of a watch. Closing it returns when the listener has heard all that came before.
 */
final class RemoteWatch implements Activities.Watch {
  private static final Duration TIME_TO_DRAIN = Duration.ofSeconds(10);

  private final RpcClient client;
  private final String path = WatchRoutes.PATH + UUID.randomUUID();
  private final CompletableFuture<Void> drained;

  RemoteWatch(
      RpcClient client, String deploymentId, Consumer<Activity> listener, Executor threads) {
    this.client = client;
    try {
      String watch = path + "?deployment_id=" + URLEncoder.encode(deploymentId, UTF_8);
      BufferedReader body = new BufferedReader(new InputStreamReader(client.get(watch), UTF_8));
      Iterator<String> lines = body.lines().filter(line -> !line.isEmpty()).iterator();

      boolean begun = false;
      while (!begun && lines.hasNext()) {
        begun = lines.next().equals(WatchRoutes.BEGUN);
      }
      drained =
          CompletableFuture.runAsync(
              () -> lines.forEachRemaining(line -> listener.accept(read(line))), threads);
    } catch (IOException | UncheckedIOException | InterruptedException e) {
      throw client.lost(e);
    }
  }

  private static Activity read(String line) {
    return Uncheck.get(() -> RpcJson.MAPPER.readValue(line, Activity.class));
  }

  @Override
  public void close() {
    try {
      client.delete(path, TIME_TO_DRAIN);
      drained.get(TIME_TO_DRAIN.toSeconds(), TimeUnit.SECONDS);
    } catch (IOException | ExecutionException | TimeoutException | Refusal gone) {
      // Only lines of progress are lost, and the command's next call says what is wrong.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
