package dev.orrery.plugins.ctx;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Waits for an answer for as long as more of it keeps coming. A request's own time-out ends with
 * the headers, and one for the whole would fail a large image.
 */
record Patience(Duration silence) {
  <T> HttpResponse<T> send(HttpClient http, HttpRequest request, HttpResponse.BodyHandler<T> reader)
      throws IOException, InterruptedException {
    AtomicLong heard = new AtomicLong(System.nanoTime());
    Future<HttpResponse<T>> answer =
        http.sendAsync(request, head -> new Noting<>(reader.apply(head), heard));
    try {
      while (true) {
        long last = heard.get();
        try {
          return answer.get(silence.toNanos() - (System.nanoTime() - last), NANOSECONDS);
        } catch (TimeoutException e) {
          if (heard.get() == last) {
            throw new HttpTimeoutException(
                "nothing came for " + silence.toMillis() / 1000.0 + " s");
          }
        }
      }
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IllegalArgumentException badUrl) {
        throw badUrl;
      }
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
    } finally {
      answer.cancel(true);
    }
  }

  /** Passes a body on, and notes when a part of it last came. */
  private record Noting<T>(BodySubscriber<T> reader, AtomicLong heard)
      implements BodySubscriber<T> {
    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      heard.set(System.nanoTime());
      reader.onSubscribe(subscription);
    }

    @Override
    public void onNext(List<ByteBuffer> part) {
      heard.set(System.nanoTime());
      reader.onNext(part);
    }

    @Override
    public void onError(Throwable failure) {
      reader.onError(failure);
    }

    @Override
    public void onComplete() {
      reader.onComplete();
    }

    @Override
    public CompletionStage<T> getBody() {
      return reader.getBody();
    }
  }
}
