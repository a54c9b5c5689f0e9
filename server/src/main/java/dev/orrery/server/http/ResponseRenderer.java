package dev.orrery.server.http;

import dev.orrery.rest.access.Login;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.route.ApiResponse;
import dev.orrery.rest.route.Routes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.IOUtils;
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
import org.apache.pekko.stream.javadsl.Keep;
import org.apache.pekko.stream.javadsl.Sink;
import org.apache.pekko.stream.javadsl.Source;
import org.apache.pekko.stream.javadsl.StreamConverters;
import org.apache.pekko.util.ByteString;

/** Turns responses into Pekko's, and bounds those that stay open. */
final class ResponseRenderer implements AutoCloseable {
  private static final Duration HEARTBEAT = Duration.ofSeconds(15);
  private static final Duration TIME_TO_BEGIN = Duration.ofSeconds(20);
  private static final int CHUNK = 64 * 1024;

  private final OpenResponses open;
  private final SharedKillSwitch feeds = KillSwitches.shared("feeds");

  ResponseRenderer(int mostOpen) {
    open = new OpenResponses(mostOpen);
  }

  CompletionStage<HttpResponse> render(
      ApiResponse response, Login login, HttpIncomingRequest incoming) {
    ApiResponse.Content content = response.content();
    if (content instanceof ApiResponse.Bytes) {
      return CompletableFuture.completedStage(whole(response));
    }
    if (content instanceof ApiResponse.Spooled spooled) {
      return CompletableFuture.completedStage(fromFile(response, spooled.file(), login));
    }
    if (open.areTooMany()) {
      return render(ApiError.tooMany("too many streams are open").response(), login, incoming);
    }
    if (content instanceof StreamedResponses.Later later) {
      CompletableFuture<ApiResponse> answer =
          later.response().toCompletableFuture().exceptionally(Routes::explain);
      return open.add(login, () -> answer.complete(ApiError.unauthorized().response()), answer)
          .thenCompose(done -> render(done, login, incoming));
    }
    return CompletableFuture.completedStage(
        content instanceof StreamedResponses.Changes changes
            ? incoming
                .upgrade()
                .map(upgrade -> socket(upgrade, changes, login))
                .orElseGet(() -> chunked(response, eventsOf(changes), login))
            : chunked(response, (StreamedResponses.Feed) content, login));
  }

  /** Ends the feeds, which would otherwise hold up a stop. */
  @Override
  public void close() {
    feeds.shutdown();
    open.close();
  }

  /** The heartbeat says that something has changed too, so what is missed is missed for seconds. */
  private static StreamedResponses.Feed eventsOf(StreamedResponses.Changes changes) {
    String event = "data: " + StreamedResponses.CHANGED + "\n\n";
    return new StreamedResponses.Feed(changes.signals().map(any -> event), event);
  }

  private HttpResponse socket(
      WebSocketUpgrade upgrade, StreamedResponses.Changes changes, Login login) {
    Source<Message, ?> messages =
        keptOpen(StreamedResponses.CHANGED, changes.signals(), "alive", login)
            .map(TextMessage::create);
    // The client has nothing to say, but its leaving must end the messages.
    return upgrade.handleMessagesWith(
        Flow.fromSinkAndSourceCoupled(Sink.<Message>ignore(), messages));
  }

  private HttpResponse chunked(ApiResponse response, StreamedResponses.Feed feed, Login login) {
    Source<ByteString, ?> chunks =
        keptOpen(feed.heartbeat(), feed.texts(), feed.heartbeat(), login)
            .map(ByteString::fromString);
    // Otherwise nginx holds events back until its buffer is full.
    return headOf(response.with("X-Accel-Buffering", "no"))
        .withEntity(HttpEntities.createChunked(typeOf(response), chunks));
  }

  private Source<String, ?> keptOpen(
      String first, Source<String, ?> texts, String heartbeat, Login login) {
    return whileValid(
        Source.single(first).concat(texts).keepAlive(HEARTBEAT, () -> heartbeat).via(feeds.flow()),
        login);
  }

  private <T> Source<T, ?> whileValid(Source<T, ?> items, Login login) {
    return items
        .viaMat(KillSwitches.single(), Keep.right())
        // It counts from when it runs: one whose client has left may never start, nor end.
        .watchTermination((stop, ended) -> open.add(login, stop::shutdown, ended));
  }

  private HttpResponse fromFile(ApiResponse response, Path file, Login login) {
    try {
      long size = Files.size(file);
      // The file is unlinked at once, so it goes even if nobody reads it.
      InputStream content = Files.newInputStream(file, StandardOpenOption.DELETE_ON_CLOSE);
      if (size == 0) {
        content.close();
        return headOf(response);
      }
      Source<ByteString, ?> bytes = whileValid(readAndClosed(content), login);
      return headOf(response).withEntity(HttpEntities.create(typeOf(response), size, bytes));
    } catch (IOException e) {
      return whole(Routes.explain(e));
    }
  }

  /** An answer whose client has left never begins, and its file would fill the disk unseen. */
  private static Source<ByteString, ?> readAndClosed(InputStream content) {
    CompletableFuture<Boolean> begun = new CompletableFuture<>();
    var unused =
        begun
            .completeOnTimeout(false, TIME_TO_BEGIN.toSeconds(), TimeUnit.SECONDS)
            .thenAccept(
                inTime -> {
                  if (!inTime) {
                    IOUtils.closeQuietly(content);
                  }
                });
    return StreamConverters.fromInputStream(
        () -> {
          begun.complete(true);
          return content;
        },
        CHUNK);
  }

  static HttpResponse whole(ApiResponse response) {
    ByteBuffer body = ((ApiResponse.Bytes) response.content()).all();
    return response.status() == 204
        ? headOf(response)
        : headOf(response)
            .withEntity(typeOf(response), ByteString.fromByteBuffer(body.duplicate()));
  }

  private static HttpResponse headOf(ApiResponse response) {
    List<HttpHeader> headers =
        new ArrayList<>(
            List.of(
                RawHeader.create("X-Content-Type-Options", "nosniff"),
                RawHeader.create("Cache-Control", "no-store")));
    response.headers().forEach((name, value) -> headers.add(RawHeader.create(name, value)));
    return HttpResponse.create().withStatus(response.status()).addHeaders(headers);
  }

  private static ContentType typeOf(ApiResponse response) {
    return ContentTypes.parse(response.mediaType());
  }
}
