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
import org.apache.pekko.http.javadsl.model.ws.Message;
import org.apache.pekko.http.javadsl.model.ws.TextMessage;
import org.apache.pekko.http.javadsl.model.ws.WebSocketUpgrade;
import org.apache.pekko.stream.KillSwitches;
import org.apache.pekko.stream.SharedKillSwitch;
import org.apache.pekko.stream.javadsl.Flow;
import org.apache.pekko.stream.javadsl.Sink;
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

  CompletionStage<HttpResponse> render(Response response, Exchange exchange) {
    Response.Content content = response.content();
    if (content instanceof Response.Bytes || content instanceof Response.Spooled) {
      return CompletableFuture.completedStage(whole(response));
    }
    if (open.get() >= mostOpen) {
      return render(ApiError.tooMany("too many streams are open").response(), exchange);
    }
    if (content instanceof Response.Later later) {
      return counted(later.response().exceptionally(Router::explain))
          .thenCompose(answer -> render(answer, exchange));
    }
    return CompletableFuture.completedStage(
        content instanceof Response.Changes changes
            ? exchange
                .upgrade()
                .map(upgrade -> socket(upgrade, changes))
                .orElseGet(() -> chunked(response, eventsOf(changes)))
            : chunked(response, (Response.Feed) content));
  }

  /** Ends the feeds, which would otherwise hold up a stop. */
  void endFeeds() {
    feeds.shutdown();
  }

  /** The heartbeat says that something has changed too, so what is missed is missed for seconds. */
  private static Response.Feed eventsOf(Response.Changes changes) {
    String event = "data: " + Response.CHANGED + "\n\n";
    return new Response.Feed(changes.signals().map(any -> event), event);
  }

  private HttpResponse socket(WebSocketUpgrade upgrade, Response.Changes changes) {
    Source<Message, ?> messages =
        keptOpen(Response.CHANGED, changes.signals(), "alive").map(TextMessage::create);
    // The client has nothing to say, but its leaving must end the messages.
    return upgrade.handleMessagesWith(
        Flow.fromSinkAndSourceCoupled(Sink.<Message>ignore(), messages));
  }

  private HttpResponse chunked(Response response, Response.Feed feed) {
    Source<ByteString, ?> chunks =
        keptOpen(feed.heartbeat(), feed.texts(), feed.heartbeat()).map(ByteString::fromString);
    return headOf(response).withEntity(HttpEntities.createChunked(typeOf(response), chunks));
  }

  private Source<String, ?> keptOpen(String first, Source<String, ?> texts, String heartbeat) {
    return Source.single(first)
        .concat(texts)
        .keepAlive(HEARTBEAT, () -> heartbeat)
        .via(feeds.flow())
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
