package dev.orrery.server;

import dev.orrery.api.Orrery;
import dev.orrery.api.feed.Feed;
import dev.orrery.api.feed.FeedEvent;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.route.ApiRequest;
import dev.orrery.rest.route.ApiResponse;
import dev.orrery.rest.route.RequestFields;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.support.Futures;
import dev.orrery.rest.view.AuditViews;
import dev.orrery.rest.view.FeedViews;
import dev.orrery.rest.view.FieldTable;
import dev.orrery.rest.view.JsonBuilder;
import dev.orrery.server.http.StreamedResponses;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.function.ToLongFunction;

/** Journaled events as server-sent events: the whole store's, or one deployment's. */
record FeedRoutes(Orrery engine) {
  private static final String LAST_SEEN = "Last-Event-ID";

  List<Route> all() {
    return List.of(
        Route.of("GET /feed", Role.VIEWER, this::ofStore),
        Route.of("GET /feed/position", Role.VIEWER, this::position),
        Route.of("GET /deployments/{id}/stream", Role.VIEWER, this::ofDeployment));
  }

  private ApiResponse ofStore(ApiRequest request) {
    Feed feed =
        request.who().role().covers(Role.ADMIN) ? engine.feed() : engine.feed().withoutActs();
    long after = positionIn(request);
    // An open stream has no way to say that a position is wrong, or that an event is damaged.
    var unused = Futures.await(feed.page(after));
    return stream(feed.after(after), FeedEvent::position, FeedViews.event());
  }

  private ApiResponse position(ApiRequest request) {
    long position = Futures.await(engine.feed().position());
    return request.answer(new JsonBuilder().number("position", position).build());
  }

  private ApiResponse ofDeployment(ApiRequest request) {
    return stream(
        engine.activities().events(request.id(), positionIn(request)),
        event -> event.row().position(),
        AuditViews.event());
  }

  /** A browser that reconnects sends the last position by itself. */
  private static long positionIn(ApiRequest request) {
    Value lastSeen = request.incoming().header(LAST_SEEN).map(Value::of).orElseGet(Value::none);
    RequestFields headers = new RequestFields(Value.Dict.EMPTY.with(LAST_SEEN, lastSeen));
    return headers.number(LAST_SEEN).or(() -> request.parameters().number("after")).orElse(0L);
  }

  private static <T> ApiResponse stream(
      Flow.Publisher<T> events, ToLongFunction<T> position, FieldTable<T> fields) {
    return StreamedResponses.feed(
        "text/event-stream",
        events,
        event ->
            "id: " + position.applyAsLong(event) + "\ndata: " + fields.of(event).display() + "\n\n",
        ":\n\n");
  }
}
