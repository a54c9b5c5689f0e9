package dev.orrery.server.rpc;

import com.fasterxml.jackson.databind.JavaType;
import dev.orrery.api.Activities;
import dev.orrery.api.BlueprintContents;
import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.Blueprints;
import dev.orrery.api.Cluster;
import dev.orrery.api.CommandEnvironment;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.DeploymentRequest;
import dev.orrery.api.Deployments;
import dev.orrery.api.Digest;
import dev.orrery.api.Executions;
import dev.orrery.api.Orrery;
import dev.orrery.api.Plugins;
import dev.orrery.api.Requester;
import dev.orrery.api.Secrets;
import dev.orrery.api.audit.Audit;
import dev.orrery.api.audit.StoreVerification;
import dev.orrery.api.feed.Feed;
import dev.orrery.api.list.Lists;
import dev.orrery.api.notification.Webhooks;
import dev.orrery.api.schedule.Schedules;
import dev.orrery.api.update.UpdateRequest;
import dev.orrery.dsl.api.BlueprintCompiler;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.bundle.PluginArchive;
import dev.orrery.dsl.api.imports.InstalledPlugin;
import dev.orrery.dsl.api.imports.Sources;
import dev.orrery.dsl.api.imports.StoredImports;
import dev.orrery.dsl.api.imports.UploadedBlueprint;
import dev.orrery.rest.access.UserStore;
import dev.orrery.rest.support.Futures;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.jspecify.annotations.Nullable;

/** An engine in another process, as far as the command line uses one. */
public final class RemoteOrrery implements Orrery {
  private final RpcClient client;
  private final Supplier<BlueprintCompiler> compiler;
  private final ExecutorService threads;
  private final RemoteStore store;
  private final Optional<CommandEnvironment> environment;

  /**
   * Connects when it is first asked for something.
   *
   * @param environment goes with each call that may run scripts, and only a local server takes it
   */
  public RemoteOrrery(
      ServerAddress address,
      Supplier<BlueprintCompiler> compiler,
      Optional<CommandEnvironment> environment) {
    this.environment = environment;
    this.client = new RpcClient(address);
    this.compiler = compiler;
    this.store = new RemoteStore(client);
    this.threads = Executors.newCachedThreadPool(Futures.daemons("remote"));
  }

  private RemoteOrrery(RemoteOrrery shared, Requester requester) {
    client = new RpcClient(shared.client, requester);
    compiler = shared.compiler;
    threads = shared.threads;
    store = shared.store;
    environment = shared.environment;
  }

  @Override
  public RemoteOrrery as(Requester requester) {
    return new RemoteOrrery(this, requester);
  }

  @Override
  public Blueprints blueprints() {
    return service("blueprints", Blueprints.class);
  }

  @Override
  public Deployments deployments() {
    return service("deployments", Deployments.class);
  }

  @Override
  public Executions executions() {
    return service("executions", Executions.class);
  }

  @Override
  public Lists lists() {
    return service("lists", Lists.class);
  }

  @Override
  public Activities activities() {
    return service("activities", Activities.class);
  }

  @Override
  public Feed feed() {
    return service("feed", Feed.class);
  }

  /** It runs here, so that its result does not rest on the server's word. */
  @Override
  public CompletionStage<StoreVerification> verifyAll(Optional<Digest> expected) {
    return CompletableFuture.supplyAsync(
        () -> StoreVerification.of(new RemoteJournal(client), store, store, expected), threads);
  }

  @Override
  public Secrets secrets() {
    return service("secrets", Secrets.class);
  }

  @Override
  public Webhooks webhooks() {
    return service("webhooks", Webhooks.class);
  }

  @Override
  public Schedules schedules() {
    return service("schedules", Schedules.class);
  }

  @Override
  public Plugins plugins() {
    return service("plugins", Plugins.class);
  }

  @Override
  public Cluster cluster() {
    return service("cluster", Cluster.class);
  }

  /** The file appears whole or not at all. */
  public void backUpTo(Path file) {
    client.download(RpcRoutes.BACKUP, file, draft -> Files.move(draft.path(), file));
  }

  public UserStore users() {
    return service("users", UserStore.class);
  }

  /**
   * Unless it is a viewer's, the replay runs here, so that its result does not rest on the server's
   * word.
   */
  @Override
  public CompletionStage<Audit> audit(String deploymentId) {
    return CompletableFuture.supplyAsync(
        () -> {
          Audit here = Audit.of(store, store, deploymentId);
          return store.givesContent()
              ? here.masking(store.secrecy())
              : new RemoteAudit(here, client);
        },
        threads);
  }

  @Override
  public CompletionStage<Void> warmUp() {
    return CompletableFuture.completedStage(null);
  }

  /** The engine itself goes on. */
  @Override
  public void close() {
    threads.shutdownNow();
    client.close();
  }

  private <T> T service(String name, Class<T> type) {
    InvocationHandler handler =
        (proxy, method, given) -> {
          List<Object> arguments = given == null ? List.of() : List.of(given);
          return runsInClient(method)
              ? InvocationHandler.invokeDefault(proxy, method, given)
              : dispatch(name, method, arguments);
        };
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  /** A default method that only calls an abstract one of its name. Any other is sent. */
  public static boolean runsInClient(Method method) {
    return method.isDefault()
        && Stream.of(method.getDeclaringClass().getMethods())
            .anyMatch(other -> !other.isDefault() && other.getName().equals(method.getName()));
  }

  private Object dispatch(String service, Method method, List<Object> arguments) {
    if (method.getReturnType() == CompletionStage.class) {
      String name = service + "/" + method.getName();
      return CompletableFuture.supplyAsync(() -> call(name, method, arguments), threads)
          .minimalCompletionStage();
    }
    return switch (method.getName()) {
      case "as" -> as((Requester) arguments.get(0)).users();
      case "forImport" -> uploaded();
      case "watchWithEffects" ->
          new RemoteWatch(client, (String) arguments.get(0), readerIn(arguments), threads);
      default ->
          throw new UnsupportedOperationException(
              method.getName() + " works only in the engine's own process");
    };
  }

  @SuppressWarnings({
    "unchecked",
    "TypeParameterUnusedInFormals"
  }) // The method's signature says what it takes.
  private static <T> Consumer<T> readerIn(List<Object> arguments) {
    return (Consumer<T>) arguments.get(arguments.size() - 1);
  }

  private @Nullable Object call(String name, Method method, List<Object> arguments) {
    int last = arguments.size() - 1;
    if (last >= 0 && arguments.get(last) instanceof Consumer) {
      Class<?> item = contentOf(method.getGenericParameterTypes()[last]).getRawClass();
      client.stream(name, item, readerIn(arguments), arguments.subList(0, last).toArray());
      return null;
    }
    List<Object> sent = new ArrayList<>(arguments);
    environment.filter(any -> takesEnvironment(method)).ifPresent(sent::add);
    JavaType result = contentOf(method.getGenericReturnType());
    return client.call(
        name, sent, packerOf(arguments), body -> RpcJson.MAPPER.readValue(body, result));
  }

  private static JavaType contentOf(Type stageOrConsumer) {
    return RpcJson.MAPPER.constructType(stageOrConsumer).containedType(0);
  }

  /** Whether it has an overload with a command's environment, as those do that may run scripts. */
  private static boolean takesEnvironment(Method method) {
    Class<?>[] longer = ArrayUtils.add(method.getParameterTypes(), CommandEnvironment.class);
    return MethodUtils.getMethodObject(method.getDeclaringClass(), method.getName(), longer)
        != null;
  }

  /** What packs the files among the arguments, if there are any. */
  private Optional<IOFunction<Path, UploadManifest>> packerOf(List<Object> arguments) {
    Optional<Bundle> bundle =
        first(Bundle.class, arguments)
            .or(() -> first(UpdateRequest.class, arguments).flatMap(UpdateRequest::files));
    if (bundle.isEmpty()) {
      return first(PluginArchive.class, arguments)
          .map(plugin -> archive -> UploadManifest.pack(plugin, archive));
    }
    Sources earlier = storedSourcesFor(arguments).orElse(bundle.get().earlier());
    return Optional.of(
        archive -> UploadManifest.pack(bundle.get(), compiler.get().reusing(earlier), archive));
  }

  private static <T> Optional<T> first(Class<T> type, List<Object> arguments) {
    return arguments.stream().filter(type::isInstance).map(type::cast).findFirst();
  }

  /** A deployment keeps what was downloaded for it, as it does in an engine's own compilations. */
  private Optional<Sources> storedSourcesFor(List<Object> arguments) {
    return first(DeploymentRequest.class, arguments)
        .map(DeploymentRequest::id)
        .or(() -> first(UpdateRequest.class, arguments).map(UpdateRequest::deploymentId))
        .map(id -> Futures.find(deployments().get(id)).map(DeploymentInfo::blueprintId).orElse(id))
        .flatMap(uploaded()::find)
        .map(UploadedBlueprint::sources);
  }

  private StoredImports uploaded() {
    return new StoredImports() {
      @Override
      public Optional<UploadedBlueprint> find(String id) {
        return Futures.find(blueprints().get(id))
            .map(blueprint -> BlueprintContents.of(blueprint, store));
      }

      @Override
      public List<InstalledPlugin> versionsOf(String plugin) {
        return Futures.await(plugins().list()).stream()
            .filter(each -> each.name().equals(plugin))
            .map(each -> BlueprintContents.of(each, store))
            .toList();
      }

      @Override
      public List<String> ids() {
        return Futures.await(blueprints().list()).stream().map(BlueprintInfo::id).toList();
      }
    };
  }
}
