package dev.orrery.app.http.rpc;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.SequenceWriter;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.orrery.api.Accepted;
import dev.orrery.api.CommandEnvironment;
import dev.orrery.api.InvalidInput;
import dev.orrery.api.Orrery;
import dev.orrery.api.Refusal;
import dev.orrery.app.access.AuthenticatedUser;
import dev.orrery.app.access.Role;
import dev.orrery.app.access.UserStore;
import dev.orrery.app.http.core.ApiError;
import dev.orrery.app.http.core.ApiRequest;
import dev.orrery.app.http.core.ApiResponse;
import dev.orrery.app.http.core.RequestFields;
import dev.orrery.app.http.core.Route;
import dev.orrery.app.http.core.Router;
import dev.orrery.app.support.Futures;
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
import dev.orrery.spi.storage.Storage;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** The server's end: it runs a call on the facade, in the name of whoever has logged in. */
public final class RpcRoutes {
  /** After this a waiting call is answered with 202, and its client asks again. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(25);

  static final String BACKUP = "/orrery/v1/backup";

  private static final String CALLER = "requestedBy";

  private final Map<String, RpcMethod> offers;
  private final WatchRoutes watches;
  private final Storage storage;
  private final Secrecy secrecy;
  private final boolean takesEnvironments;

  /** For a server, whose scripts keep its own environment. */
  public RpcRoutes(Orrery engine, Storage storage, UserStore users, Secrecy secrecy) {
    this(engine, storage, users, secrecy, false);
  }

  /** For the other commands on a data folder, whose scripts get those commands' environments. */
  public static RpcRoutes forLocalServer(Orrery engine, Storage storage, UserStore users) {
    // Whoever can come through the door is an admin, so nothing is masked.
    return new RpcRoutes(engine, storage, users, Secrecy.NONE, true);
  }

  private RpcRoutes(
      Orrery engine, Storage storage, UserStore users, Secrecy secrecy, boolean takesEnvironments) {
    this.secrecy = secrecy;
    this.takesEnvironments = takesEnvironments;
    offers =
        RpcMethod.all(engine, storage, users).stream()
            .collect(Collectors.toMap(RpcMethod::path, each -> each));
    this.storage = storage;
    watches = new WatchRoutes(engine.activities());
  }

  public List<Route> all() {
    return Stream.concat(
            Stream.of(
                Route.of("POST " + RpcJson.PATH + "{service}/{method}", Role.VIEWER, this::call)
                    .as(Route.Kind.UPLOAD),
                Route.of(
                    "GET " + BACKUP,
                    Role.ADMIN,
                    any ->
                        ApiResponse.spooled(
                                "application/gzip", file -> Storages.backUp(storage, file))
                            .savedAs("orrery.backup"))),
            watches.routes().stream())
        .toList();
  }

  private ApiResponse call(ApiRequest request) throws IOException {
    String version = request.incoming().header(RpcJson.VERSION_HEADER).orElse(RpcJson.VERSION);
    if (!version.equals(RpcJson.VERSION)) {
      throw ApiError.bad(
          "the server is Orrery %s, and its command line must be too".formatted(RpcJson.VERSION));
    }
    RpcMethod offer = offers.get(request.name("service") + "/" + request.name("method"));
    if (offer == null) {
      throw ApiError.notFound("there is no such call");
    }
    Router.require(offer.role(), request.who());
    try {
      if (request.incoming().body().isMultipart()) {
        return withParcel(offer, request);
      }
      RpcCall call = parse(request.incoming().body().text());
      return answer(offer, call, RpcJson.argumentsOf(call), request.who(), each -> each);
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

  private static RpcCall parse(String json) throws IOException {
    return RpcJson.callIn(json).orElseThrow(() -> RequestFields.missing("arguments"));
  }

  private ApiResponse withParcel(RpcMethod offer, ApiRequest request) throws IOException {
    Map<String, Path> parts = request.incoming().body().parts();
    Path json =
        Optional.ofNullable(parts.get("call")).orElseThrow(() -> RequestFields.missing("call"));
    Path archive =
        Optional.ofNullable(parts.get("archive"))
            .orElseThrow(() -> RequestFields.missing("archive"));
    RpcCall call = parse(request.incoming().body().textOf(json));
    UploadManifest manifest = call.manifest().orElseThrow(() -> RequestFields.missing("parcel"));
    if (List.of(offer.method().getParameterTypes()).contains(PluginArchive.class)) {
      try (PluginArchive plugin = PluginArchive.read(archive)) {
        ObjectReader reader = RpcJson.argumentsOf(call).withAttribute(PluginArchive.class, plugin);
        return answer(offer, call, reader, request.who(), each -> each);
      }
    }
    try (BlueprintSource source = Bundles.openReceived(archive, manifest.main())) {
      ObjectReader reader =
          RpcJson.argumentsOf(call).withAttribute(Bundle.class, manifest.bundleOf(source));
      return answer(
          offer, call, reader, request.who(), diagnostics -> manifest.located(diagnostics, source));
    }
  }

  private ApiResponse answer(
      RpcMethod offer,
      RpcCall call,
      ObjectReader reader,
      AuthenticatedUser who,
      UnaryOperator<Diagnostics> located)
      throws IOException {
    Parameter[] parameters = offer.method().getParameters();
    if (call.arguments().size() != parameters.length) {
      throw ApiError.bad("the call takes %d arguments".formatted(parameters.length));
    }
    Object[] arguments = new Object[parameters.length];
    boolean streams =
        parameters.length > 0 && parameters[parameters.length - 1].getType() == Consumer.class;
    for (int i = 0; i < parameters.length - (streams ? 1 : 0); i++) {
      arguments[i] = argument(parameters[i], call.arguments().get(i), reader, who);
    }
    try {
      if (streams) {
        return ApiResponse.spooled(
            "application/x-ndjson", file -> spool(offer, who, arguments, file));
      }
      CompletionStage<ApiResponse> answer =
          invoke(offer, who, arguments, call.environment())
              .thenApply(result -> resultOf(result, who, located));
      return offer.waits() ? ApiResponse.later(orAskAgain(answer)) : Futures.await(answer);
    } catch (Refusal e) {
      return refused(e, located);
    }
  }

  private static Object argument(
      Parameter parameter, JsonNode sent, ObjectReader reader, AuthenticatedUser who)
      throws IOException {
    if (sent instanceof ObjectNode request && request.has(CALLER)) {
      request.put(CALLER, who.name());
    }
    JsonNode json = parameter.getName().equals(CALLER) ? TextNode.valueOf(who.name()) : sent;
    Object argument =
        reader
            .forType(RpcJson.MAPPER.constructType(parameter.getParameterizedType()))
            .readValue(json);
    return Optional.ofNullable(argument)
        .orElseThrow(() -> RequestFields.missing(parameter.getName()));
  }

  /** A file takes the items, so that a slow client holds none of the engine's threads. */
  private void spool(RpcMethod offer, AuthenticatedUser who, Object[] arguments, Path file)
      throws IOException {
    try (SequenceWriter items =
        RpcJson.resultsFor(who, secrecy)
            .withRootValueSeparator("\n")
            .writeValues(new BufferedOutputStream(Files.newOutputStream(file)))) {
      Consumer<Object> reader = item -> Uncheck.run(() -> items.write(item));
      arguments[arguments.length - 1] = reader;
      Futures.await(invoke(offer.method(), offer.targetFor(who), arguments));
    }
  }

  private CompletionStage<?> invoke(
      RpcMethod offer,
      AuthenticatedUser who,
      Object[] arguments,
      Optional<CommandEnvironment> environment) {
    if (environment.isEmpty()) {
      return invoke(offer.method(), offer.targetFor(who), arguments);
    }
    Method method =
        RpcJson.withEnvironment(offer.method())
            .filter(any -> takesEnvironments)
            .orElseThrow(() -> ApiError.bad("the call takes no environment"));
    Object[] all = Arrays.copyOf(arguments, arguments.length + 1);
    all[arguments.length] = environment.get();
    return invoke(method, offer.targetFor(who), all);
  }

  private static CompletionStage<?> invoke(Method method, Object target, Object[] arguments) {
    try {
      return (CompletionStage<?>) method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      return CompletableFuture.failedStage(e.getCause());
    } catch (IllegalAccessException e) {
      throw new LinkageError("an offered method is not public", e);
    }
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
    try {
      return ApiResponse.bytes(
          200, ApiResponse.JSON, RpcJson.resultsFor(who, secrecy).writeValueAsBytes(shown));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static ApiResponse refused(Refusal refusal, UnaryOperator<Diagnostics> located) {
    RpcCall.Refused refused =
        new RpcCall.Refused(
            refusal.reason(),
            String.valueOf(refusal.getMessage()),
            refusal instanceof InvalidInput invalid
                ? Optional.of(located.apply(invalid.diagnostics()))
                : Optional.empty());
    return ApiError.of(refusal)
        .with("refused", ValueJson.parse(RpcJson.MAPPER.valueToTree(refused).toString()))
        .response();
  }
}
