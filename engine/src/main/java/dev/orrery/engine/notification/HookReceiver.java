package dev.orrery.engine.notification;

import dev.orrery.api.Refusal;
import dev.orrery.engine.instance.state.DurationText;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Calls the first hook for each event, as Cloudify does: a function that fails is not called again.
 * A file that cannot be read has called nothing, so the event waits for it.
 */
record HookReceiver(
    Path file,
    Duration timeout,
    NotificationReader reader,
    HookRunner runner,
    ExecutorService threads)
    implements Receiver {
  private static final Logger LOG = LoggerFactory.getLogger(HookReceiver.class);

  @Override
  public Deliveries next(long after, long upTo) {
    NotificationReader.Page page = reader.next(after, upTo);
    return new Deliveries(
        page.notifications().stream()
            .filter(each -> HooksFile.EVENT_TYPES.containsKey(each.type()))
            .map(each -> new Delivery(each.position(), () -> callFirstFor(each)))
            .toList(),
        page.end());
  }

  private void callFirstFor(Notification notification) throws IOException, InterruptedException {
    String type = HooksFile.EVENT_TYPES.get(notification.type());
    Optional<HooksFile.Hook> first =
        HooksFile.read(file).stream().filter(each -> each.eventType().equals(type)).findFirst();
    if (first.isPresent()) {
      call(first.get(), notification)
          .ifPresent(
              why ->
                  LOG.warn(
                      "The hook {} failed on {} of the execution {}: {}",
                      first.get().implementation(),
                      type,
                      notification.execution().id(),
                      why));
    }
  }

  private Optional<String> call(HooksFile.Hook hook, Notification notification)
      throws InterruptedException {
    Future<Optional<String>> call = threads.submit(() -> runner.call(hook, notification));
    try {
      return call.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      return Optional.of("it was stopped after " + DurationText.of(timeout) + " s");
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Refusal away && away.reason() == Refusal.Reason.UNAVAILABLE) {
        throw away;
      }
      return Optional.of(ExceptionUtils.getRootCauseMessage(e));
    } finally {
      call.cancel(true);
    }
  }
}
