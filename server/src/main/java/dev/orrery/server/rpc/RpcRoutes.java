package dev.orrery.server.rpc;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SequenceWriter;
import com.typesafe.config.Config;
import dev.orrery.api.Accepted;
import dev.orrery.api.InvalidInput;
import dev.orrery.api.Orrery;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.Diagnostics;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.bundle.BlueprintSource;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.bundle.BundleException;
import dev.orrery.dsl.api.bundle.Bundles;
import dev.orrery.dsl.api.bundle.PluginArchive;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.persistence.api.Storages;
import dev.orrery.rest.access.AuthenticatedUser;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.access.UserStore;
import dev.orrery.rest.cloudify.CloudifyApi;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.route.ApiRequest;
import dev.orrery.rest.route.ApiResponse;
import dev.orrery.rest.route.RequestFields;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.route.Routes;
import dev.orrery.rest.support.Futures;
import dev.orrery.server.http.HttpIncomingRequest;
import dev.orrery.server.http.StreamedResponses;
import dev.orrery.spi.storage.Storage;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** The server's end: it runs one of the {@link RpcMethods}, in the name of the logged-in user. */
public record RpcRoutes(
    Orrery engine, Storage storage, UserStore users, Config settings, boolean local) {
  /** After this a waiting call is answered with 202, and its client asks again. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(25);

  static final String BACKUP = "/orrery/v1/backup";

  /** For a server, whose scripts keep its own environment. */
  public RpcRoutes(Orrery engine, Storage storage, UserStore users, Config settings) {
    this(engine, storage, users, settings, false);
  }

  /** For the other commands on a data folder, whose scripts get those commands' environments. */
  public static RpcRoutes forLocalServer(
      Orrery engine, Storage storage, UserStore users, Config settings) {
    return new RpcRoutes(engine, storage, users, settings, true);
  }

  /** Whoever can read the local server's token is an admin, so nothing is masked there. */
  private Secrecy secrecy() {
    return local ? Secrecy.NONE : CloudifyApi.secrecyOf(settings);
  }

  public List<Route> all() {
    WatchRoutes watches = new WatchRoutes(engine.activities());
    return List.of(
        Route.of("POST " + RpcJson.PATH + "{service}/{method}", Role.VIEWER, this::call)
            .as(Route.Kind.UPLOAD),
        Route.of("GET " + BACKUP, Role.ADMIN, any -> backup()),
        Route.of("GET " + WatchRoutes.PATH + "{id}", Role.VIEWER, watches::begin),
        Route.of("DELETE " + WatchRoutes.PATH + "{id}", Role.VIEWER, watches::end));
  }

  private ApiResponse backup() throws IOException {
    return ApiResponse.spooled("application/gzip", file -> Storages.backUp(storage, file))
        .savedAs("orrery.backup");
  }

  private ApiResponse call(ApiRequest request) throws IOException {
    String version = request.incoming().header(RpcJson.VERSION_HEADER).orElse(RpcJson.VERSION);
    if (!version.equals(RpcJson.VERSION)) {
      throw ApiError.bad(
          "the server is Orrery %s, and its command line must be too".formatted(RpcJson.VERSION));
    }
    RpcMethod method = methodOf(request);
    Routes.require(method.role(), request.who());
    try {
      if (HttpIncomingRequest.of(request).body().isMultipart()) {
        return withUpload(method, request);
      }
      RpcCall call = parse(HttpIncomingRequest.of(request).body().text());
      return answer(method, call, RpcJson.argumentsOf(call), request.who(), each -> each);
    } catch (JsonProcessingException | IllegalArgumentException e) {
      StreamConstraintsException limit =
          ExceptionUtils.throwableOfType(e, StreamConstraintsException.class);
      if (limit != null) {
        throw ApiError.bad(String.valueOf(new ValueJson.BeyondLimits(limit).getMessage()));
      }
      if (e.getCause() instanceof Refusal refusal) {
        return refused(refusal, each -> each);
      }
      throw ApiError.bad("the call's arguments are malformed");
    } catch (BundleException e) {
      throw ApiError.bad(String.valueOf(e.getMessage()));
    }
  }

  private RpcMethod methodOf(ApiRequest request) {
    RpcMethods table =
        new RpcMethods(
            request.on(engine), storage, users.as(request.requester()), settings, request.who());
    String path = request.name("service") + "/" + request.name("method");
    return Stream.concat(
            table.all().stream(), local ? table.withEnvironment().stream() : Stream.empty())
        .filter(method -> method.path().equals(path))
        .findFirst()
        .orElseThrow(() -> ApiError.notFound("there is no such call"));
  }

  private static RpcCall parse(String json) throws IOException {
    return RpcJson.callIn(json).orElseThrow(() -> RequestFields.missing("arguments"));
  }

  private ApiResponse withUpload(RpcMethod method, ApiRequest request) throws IOException {
    Map<String, Path> parts = HttpIncomingRequest.of(request).body().parts();
    Path json =
        Optional.ofNullable(parts.get("call")).orElseThrow(() -> RequestFields.missing("call"));
    Path archive =
        Optional.ofNullable(parts.get("archive"))
            .orElseThrow(() -> RequestFields.missing("archive"));
    RpcCall call = parse(HttpIncomingRequest.of(request).body().textOf(json));
    UploadManifest manifest = call.manifest().orElseThrow(() -> RequestFields.missing("manifest"));
    if (method.sent().contains(PluginArchive.class)) {
      try (PluginArchive plugin = PluginArchive.read(archive)) {
        ObjectReader reader = RpcJson.argumentsOf(call).withAttribute(PluginArchive.class, plugin);
        return answer(method, call, reader, request.who(), each -> each);
      }
    }
    try (BlueprintSource source = Bundles.openReceived(archive, manifest.main())) {
      ObjectReader reader =
          RpcJson.argumentsOf(call).withAttribute(Bundle.class, manifest.bundleOf(source));
      return answer(
          method,
          call,
          reader,
          request.who(),
          diagnostics -> manifest.located(diagnostics, source));
    }
  }

  private ApiResponse answer(
      RpcMethod method,
      RpcCall call,
      ObjectReader reader,
      AuthenticatedUser who,
      UnaryOperator<Diagnostics> located)
      throws IOException {
    if (call.arguments().size() != method.sent().size()) {
      throw ApiError.bad("the call takes %d arguments".formatted(method.sent().size()));
    }
    Iterator<JsonNode> arguments = call.arguments().iterator();
    try {
      if (method.streams()) {
        return spooled(who, items -> method.run(new RpcParameter.Source(arguments, reader, items)));
      }
      CompletionStage<ApiResponse> answer =
          method
              .run(new RpcParameter.Source(arguments, reader, none -> {}))
              .thenApply(result -> resultOf(result, who, located));
      return method.waits() ? StreamedResponses.later(orAskAgain(answer)) : Futures.await(answer);
    } catch (Refusal e) {
      return refused(e, located);
    }
  }

  /** A file takes the items, so that a slow client holds none of the engine's threads. */
  private ApiResponse spooled(
      AuthenticatedUser who, IOFunction<Consumer<Object>, CompletionStage<?>> call)
      throws IOException {
    ObjectWriter writer = RpcJson.resultsFor(who, secrecy()).withRootValueSeparator("\n");
    return ApiResponse.spooled(
        "application/x-ndjson",
        file -> {
          try (SequenceWriter items =
              writer.writeValues(new BufferedOutputStream(Files.newOutputStream(file)))) {
            Futures.await(call.apply(item -> Uncheck.run(() -> items.write(item))));
          }
        });
  }

  private static CompletionStage<ApiResponse> orAskAgain(CompletionStage<ApiResponse> answer) {
    return answer
        .toCompletableFuture()
        .exceptionally(
            failure -> {
              if (failure.getCause() instanceof Refusal refusal) {
                return refused(refusal, each -> each);
              }
              throw new CompletionException(failure);
            })
        .completeOnTimeout(
            ApiResponse.json(202, Value.none()), LONGEST_WAIT.toSeconds(), TimeUnit.SECONDS);
  }

  private ApiResponse resultOf(
      @Nullable Object result, AuthenticatedUser who, UnaryOperator<Diagnostics> located) {
    Object shown =
        result instanceof Accepted<?> accepted
            ? new Accepted<>(accepted.value(), located.apply(accepted.warnings()))
            : result;
    ObjectWriter writer = RpcJson.resultsFor(who, secrecy());
    return ApiResponse.bytes(
        200, ApiResponse.JSON, Uncheck.get(() -> writer.writeValueAsBytes(shown)));
  }

  private static ApiResponse refused(Refusal refusal, UnaryOperator<Diagnostics> located) {
    RpcCall.Refused refused =
        new RpcCall.Refused(
            refusal.reason(),
            refusal.code(),
            String.valueOf(refusal.getMessage()),
            refusal instanceof InvalidInput invalid
                ? Optional.of(located.apply(invalid.diagnostics()))
                : Optional.empty());
    return ApiError.of(refusal)
        .with("refused", ValueJson.parse(RpcJson.MAPPER.valueToTree(refused).toString()))
        .response();
  }
}
