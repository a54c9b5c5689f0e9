package dev.orrery.app.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.typesafe.config.ConfigFactory;
import dev.orrery.api.Activities;
import dev.orrery.api.Arguments;
import dev.orrery.api.Blueprints;
import dev.orrery.api.Cancellation;
import dev.orrery.api.Cluster;
import dev.orrery.api.CommandEnvironment;
import dev.orrery.api.Compilers;
import dev.orrery.api.DeploymentRequest;
import dev.orrery.api.Deployments;
import dev.orrery.api.Digest;
import dev.orrery.api.ExecutionLimits;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.Executions;
import dev.orrery.api.InstanceEdit;
import dev.orrery.api.Label;
import dev.orrery.api.Orrery;
import dev.orrery.api.Plugins;
import dev.orrery.api.Refusal;
import dev.orrery.api.SecretInfo;
import dev.orrery.api.Secrets;
import dev.orrery.api.audit.Archive;
import dev.orrery.api.notification.NotificationType;
import dev.orrery.api.notification.WebhookRequest;
import dev.orrery.api.notification.Webhooks;
import dev.orrery.api.schedule.Routine;
import dev.orrery.api.schedule.Schedules;
import dev.orrery.api.schedule.Timing;
import dev.orrery.api.update.UpdateRequest;
import dev.orrery.api.update.UpdateSettings;
import dev.orrery.dsl.api.bundle.BlueprintSource;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.bundle.Bundles;
import dev.orrery.dsl.api.bundle.PluginArchive;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.persistence.api.Storages;
import dev.orrery.rest.access.AuthenticatedUser;
import dev.orrery.rest.access.Login;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.access.UserStore;
import dev.orrery.rest.support.Futures;
import dev.orrery.server.http.HttpListener;
import dev.orrery.server.http.Router;
import dev.orrery.server.http.ServerSettings;
import dev.orrery.server.rpc.RemoteOrrery;
import dev.orrery.server.rpc.RpcRoutes;
import dev.orrery.server.rpc.ServerAddress;
import dev.orrery.spi.storage.Storage;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Makes each call through the real client and server, and looks at what the engine is asked. */
class RpcMethodsTest {
  private static final AuthenticatedUser ADA = new AuthenticatedUser("ada", Role.ADMIN);
  private static final String FORGED = "someone-else";
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final Arguments VALUES = Arguments.none().withText("size", "1");

  private record Call(Method method, List<Object> arguments) {}

  @TempDir Path folder;
  private final List<Call> received = new CopyOnWriteArrayList<>();

  @Test
  void eachCallReachesItsMethodUnchangedButForItsAuthor() throws Exception {
    Path main =
        Files.writeString(
            folder.resolve("blueprint.yaml"),
            ShopBlueprint.HEAD.formatted("") + "node_templates: {a: {type: cloudify.nodes.Root}}");
    Path plugin = Files.createDirectory(folder.resolve("plugin"));
    Files.writeString(plugin.resolve("setup.py"), "");
    Orrery engine = engineThatRecords();
    List<String> notCallable = new ArrayList<>();
    try (Storage storage = Storages.inFolder(folder.resolve("data"));
        HttpListener server =
            serve(
                RpcRoutes.forLocalServer(
                    engine, storage, recording(UserStore.class), ConfigFactory.empty()));
        RemoteOrrery secondCommand =
            clientOf(server, Optional.of(new CommandEnvironment(Map.of(), "/")));
        RemoteOrrery plain = clientOf(server, Optional.empty());
        BlueprintSource blueprint = Bundles.open(main, Optional.empty());
        PluginArchive archive = PluginArchive.read(plugin)) {
      Map<Class<?>, Object> files =
          Map.of(Bundle.class, blueprint.bundle(), PluginArchive.class, archive);
      for (RemoteOrrery client : List.of(plain, secondCommand)) {
        for (Map.Entry<Class<?>, Object> service : servicesOf(client).entrySet()) {
          for (Method method : service.getKey().getMethods()) {
            if (!RemoteOrrery.runsInClient(method)
                && method.getReturnType() == CompletionStage.class
                && !arrives(method, service.getValue(), files)) {
              notCallable.add(method.getName());
            }
          }
        }
      }
    }

    assertThat(notCallable).containsOnly("whenIdle", "whenDowned", "evaluate", "instance");
  }

  private boolean arrives(Method method, Object service, Map<Class<?>, Object> files)
      throws Exception {
    received.clear();
    CompletionStage<?> answer =
        (CompletionStage<?>) method.invoke(service, argumentsFor(method, FORGED, files));
    Throwable refusal = catchThrowable(() -> Futures.await(answer));
    if (received.isEmpty()) {
      assertThat(refusal).as("%s", method).hasMessageContaining("there is no such call");
      return false;
    }

    if (refusal instanceof Refusal passedOn) {
      assertThat(passedOn.code()).contains(Refusal.Code.MISSING_SECRETS);
    }
    Call call = received.get(received.size() - 1);
    assertThat(call.method().getName()).isEqualTo(method.getName());
    assertThat(call.method().getDeclaringClass()).isEqualTo(method.getDeclaringClass());
    assertThat(call.arguments().subList(0, method.getParameterCount()))
        .as("%s", method)
        .usingRecursiveComparison()
        .withEqualsForType((one, other) -> true, Bundle.class)
        .withEqualsForType((one, other) -> true, PluginArchive.class)
        .withEqualsForType((one, other) -> true, Consumer.class)
        .isEqualTo(List.of(argumentsFor(method, ADA.name(), files)));
    return true;
  }

  /** Otherwise the test above would miss that the server forgets to copy a new field. */
  @Test
  void theRequestsOfThisTestSetEveryField() throws Exception {
    Map<Object, Object> bare =
        Map.of(
            sample(DeploymentRequest.class, FORGED), DeploymentRequest.of("other", "other"),
            sample(ExecutionRequest.class, FORGED), ExecutionRequest.of("other", "other", "other"));
    for (Map.Entry<Object, Object> pair : bare.entrySet()) {
      for (Field field : FieldUtils.getAllFields(pair.getKey().getClass())) {
        assertThat(FieldUtils.readField(field, pair.getKey(), true))
            .as("%s", field)
            .isNotEqualTo(FieldUtils.readField(field, pair.getValue(), true));
      }
    }
  }

  private static Object[] argumentsFor(Method method, String author, Map<Class<?>, Object> files) {
    return Stream.of(method.getParameters())
        .map(
            each ->
                each.getType() == String.class
                    ? (each.getName().equals("requestedBy") ? author : each.getName())
                    : Objects.requireNonNullElseGet(
                        files.get(each.getType()), () -> sample(each.getType(), author)))
        .toArray();
  }

  private static Object sample(Class<?> type, String author) {
    Digest digest = Digest.of(new byte[0]);
    List<Label> labels = List.of(new Label("team", "blue"));
    ExecutionRequest execution =
        ExecutionRequest.of("shop", "install", author)
            .withParameters(VALUES)
            .withTaskRetries(1)
            .withTaskRetryInterval(MINUTE)
            .withTimeLimit(MINUTE)
            .withIdempotencyKey("once")
            .withQueue(true)
            .withForce(true)
            .withCustomParameters(true);
    Consumer<Object> reader = item -> {};
    return Stream.of(
            true,
            labels,
            reader,
            VALUES,
            Optional.empty(),
            UpdateSettings.DEFAULT.withQueue(true).withTimeLimit(MINUTE).withToRevision(1),
            Role.VIEWER,
            Cancellation.CANCEL,
            ExecutionLimits.NONE.withTimeLimit(MINUTE).withTaskRetries(1),
            new CommandEnvironment(Map.of(), "/"),
            Value.Dict.EMPTY,
            new Archive(
                "old.jsonl", digest, Optional.of(digest), 9, 4, digest, Instant.EPOCH, digest),
            Routine.of("install", Timing.once(Instant.EPOCH)),
            WebhookRequest.of("chat", "url")
                .withLabels(labels)
                .withTypes(List.of(NotificationType.EXECUTION_FAILED))
                .withSecret("whsec_"),
            DeploymentRequest.of("shop", author)
                .withInputs(VALUES)
                .withLabels(labels)
                .withDisplayName("Shop"),
            // Only the engine may name a cause.
            author.equals(FORGED) ? execution.withCause("another-execution") : execution,
            UpdateRequest.of("shop", author)
                .withBlueprintId("next")
                .withInputs(VALUES)
                .withTaskRetries(1),
            new InstanceEdit(
                "shop", "db_1", Optional.of(1L), Optional.empty(), Optional.empty(), author))
        .filter(ClassUtils.primitiveToWrapper(type)::isInstance)
        .findFirst()
        .orElseThrow(() -> new AssertionError("add a sample of " + type));
  }

  private static Map<Class<?>, Object> servicesOf(RemoteOrrery client) {
    return Map.of(
        Blueprints.class,
        client.blueprints(),
        Deployments.class,
        client.deployments(),
        Executions.class,
        client.executions(),
        Activities.class,
        client.activities(),
        Schedules.class,
        client.schedules(),
        Secrets.class,
        client.secrets(),
        Plugins.class,
        client.plugins(),
        Cluster.class,
        client.cluster(),
        Webhooks.class,
        client.webhooks(),
        UserStore.class,
        client.users());
  }

  private static RemoteOrrery clientOf(
      HttpListener server, Optional<CommandEnvironment> environment) {
    ServerAddress address = new ServerAddress(server.address(), Map.of(), Optional.empty());
    return new RemoteOrrery(address, () -> Compilers.of(ConfigFactory.empty()), environment);
  }

  private static HttpListener serve(RpcRoutes routes) {
    return new HttpListener(
        ServerSettings.of(ConfigFactory.parseString("orrery.server.port = 0")),
        new Router(
            routes.all(),
            any -> CompletableFuture.completedStage(Optional.of(new Login.Lasting(ADA))),
            (route, status, taken) -> {}));
  }

  private Orrery engineThatRecords() {
    return proxy(
        Orrery.class,
        (self, method, arguments) ->
            method.getName().equals("as") ? self : recording(method.getReturnType()));
  }

  /** A service that has nothing but one secret, which the server looks at before it changes it. */
  private <T> T recording(Class<T> service) {
    return proxy(
        service,
        (self, method, arguments) -> {
          if (method.getName().equals("as")) {
            return self;
          }
          received.add(new Call(method, arguments == null ? List.of() : List.of(arguments)));
          return service == Secrets.class && method.getName().equals("get")
              ? CompletableFuture.completedStage(
                  new SecretInfo("key", false, "", Instant.EPOCH, Instant.EPOCH))
              : CompletableFuture.failedStage(new Refusal(Refusal.Code.MISSING_SECRETS, "nothing"));
        });
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
