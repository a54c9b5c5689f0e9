package dev.orrery.app.http;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.pekko.http.javadsl.model.ContentType;
import org.apache.pekko.http.javadsl.model.ContentTypes;
import org.apache.pekko.http.javadsl.model.HttpEntities;
import org.apache.pekko.http.javadsl.model.HttpHeader;
import org.apache.pekko.http.javadsl.model.HttpResponse;
import org.apache.pekko.http.javadsl.model.headers.RawHeader;
import org.apache.pekko.stream.KillSwitches;
import org.apache.pekko.stream.SharedKillSwitch;
import org.apache.pekko.stream.javadsl.Source;
import org.apache.pekko.stream.javadsl.StreamConverters;
import org.apache.pekko.util.ByteString;

/** Turns responses into Pekko's, and bounds those that stay open. */
final class Rendering {
  private static final Duration HEARTBEAT = Duration.ofSeconds(15);

  private final int mostOpen;
  private final AtomicInteger open = new AtomicInteger();
  private final SharedKillSwitch feeds = KillSwitches.shared("feeds");

  Rendering(int mostOpen) {
    this.mostOpen = mostOpen;
  }

  CompletionStage<HttpResponse> render(Response response) {
    boolean staysOpen =
        response.content() instanceof Response.Later || response.content() instanceof Response.Feed;
    if (staysOpen && open.get() >= mostOpen) {
      return render(ApiError.tooMany("too many streams are open").response());
    }
    if (response.content() instanceof Response.Later later) {
      return counted(later.response().exceptionally(Router::explain)).thenCompose(this::render);
    }
    return CompletableFuture.completedStage(
        response.content() instanceof Response.Feed feed
            ? headOf(response)
                .withEntity(HttpEntities.createChunked(typeOf(response), chunksOf(feed)))
            : whole(response));
  }

  /** Ends the feeds, which would otherwise hold up a stop. */
  void endFeeds() {
    feeds.shutdown();
  }

  private Source<ByteString, ?> chunksOf(Response.Feed feed) {
    return Source.single(feed.heartbeat())
        .concat(feed.texts())
        .keepAlive(HEARTBEAT, feed::heartbeat)
        .via(feeds.flow())
        .map(ByteString::fromString)
        // A feed counts from when it runs: one whose client has left may never start, nor end.
        .watchTermination((none, ended) -> counted(ended));
  }

  private <T> CompletionStage<T> counted(CompletionStage<T> end) {
    open.incrementAndGet();
    return end.whenComplete((done, failure) -> open.decrementAndGet());
  }

  static HttpResponse whole(Response response) {
    if (response.content() instanceof Response.Spooled spooled) {
      try {
        long size = Files.size(spooled.file());
        // The file is unlinked at once, so it goes even if nobody reads it.
        InputStream content =
            Files.newInputStream(spooled.file(), StandardOpenOption.DELETE_ON_CLOSE);
        if (size > 0) {
          return headOf(response)
              .withEntity(
                  HttpEntities.create(
                      typeOf(response), size, StreamConverters.fromInputStream(() -> content)));
        }
        content.close();
        return headOf(response);
      } catch (IOException e) {
        return whole(Router.explain(e));
      }
    }
    ByteBuffer body = ((Response.Bytes) response.content()).all();
    return response.status() == 204
        ? headOf(response)
        : headOf(response)
            .withEntity(typeOf(response), ByteString.fromByteBuffer(body.duplicate()));
  }

  private static HttpResponse headOf(Response response) {
    List<HttpHeader> headers =
        new ArrayList<>(
            List.of(
                RawHeader.create("X-Content-Type-Options", "nosniff"),
                RawHeader.create("Cache-Control", "no-store")));
    response.headers().forEach((name, value) -> headers.add(RawHeader.create(name, value)));
    return HttpResponse.create().withStatus(response.status()).addHeaders(headers);
  }

  private static ContentType typeOf(Response response) {
    return ContentTypes.parse(response.mediaType());
  }
}
