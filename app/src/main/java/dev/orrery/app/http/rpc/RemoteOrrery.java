package dev.orrery.app.http.rpc;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import dev.orrery.api.Activities;
import dev.orrery.api.BlueprintContents;
import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.Blueprints;
import dev.orrery.api.Cluster;
import dev.orrery.api.CommandEnvironment;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.DeploymentRequest;
import dev.orrery.api.Deployments;
import dev.orrery.api.Executions;
import dev.orrery.api.Orrery;
import dev.orrery.api.Plugins;
import dev.orrery.api.Secrets;
import dev.orrery.api.audit.Audit;
import dev.orrery.api.schedule.Schedules;
import dev.orrery.api.update.UpdateRequest;
import dev.orrery.app.access.UserStore;
import dev.orrery.app.support.Futures;
import dev.orrery.dsl.api.BlueprintCompiler;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.bundle.PluginArchive;
import dev.orrery.dsl.api.imports.InstalledPlugin;
import dev.orrery.dsl.api.imports.Sources;
import dev.orrery.dsl.api.imports.StoredImports;
import dev.orrery.dsl.api.imports.UploadedBlueprint;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An engine in another process, as far as the command line uses one. */
public final class RemoteOrrery implements Orrery {
  private final RpcClient client;
  private final Supplier<BlueprintCompiler> compiler;
  private final ExecutorService threads = Executors.newCachedThreadPool(Futures.daemons("remote"));
  private final RawStore.Ports store;
  private final Optional<CommandEnvironment> environment;

  /** Connects when it is first asked for something. */
  public RemoteOrrery(ServerAddress address, Supplier<BlueprintCompiler> compiler) {
    this(address, compiler, Optional.empty());
  }

  /** The environment goes with each call that may run scripts, so it is not for a server. */
  public RemoteOrrery(
      ServerAddress address,
      Supplier<BlueprintCompiler> compiler,
      Optional<CommandEnvironment> environment) {
    this.environment = environment;
    this.client = new RpcClient(address);
    this.compiler = compiler;
    this.store = new RawStore.Ports(service("store", RawStore.class));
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
  public Activities activities() {
    return service("activities", Activities.class);
  }

  @Override
  public Secrets secrets() {
    return service("secrets", Secrets.class);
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
    client.download(RpcRoutes.BACKUP, file, draft -> Files.move(draft, file));
  }

  public UserStore users() {
    return service("users", UserStore.class);
  }

  /**
   * Unless it is a viewer's, the replay runs here, so that its verdict does not rest on the
   * server's word.
   */
  @Override
  public CompletionStage<Audit> audit(String deploymentId) {
    return CompletableFuture.supplyAsync(
        () -> {
          Audit here = Audit.of(store, store, deploymentId);
          return Futures.await(store.store().givesContent())
              ? here
              : new RemoteAudit(here, service("audits", AuditCalls.class), client);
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
          return method.isDefault()
              ? InvocationHandler.invokeDefault(proxy, method, given)
              : dispatch(name, method, arguments);
        };
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  private Object dispatch(String service, Method method, List<Object> arguments) {
    if (method.getReturnType() == CompletionStage.class) {
      return CompletableFuture.supplyAsync(() -> call(service, method, arguments), threads)
          .minimalCompletionStage();
    }
    return switch (method.getName()) {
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

  private @Nullable Object call(String service, Method method, List<Object> arguments) {
    try (InputStream body =
        send(
            service + "/" + RpcJson.nameOf(method),
            arguments,
            environment.filter(any -> RpcJson.withEnvironment(method).isPresent()))) {
      if (arguments.stream().noneMatch(Consumer.class::isInstance)) {
        return RpcJson.MAPPER.readValue(body, RpcJson.resultOf(method));
      }
      JavaType item =
          RpcJson.MAPPER
              .constructType(method.getGenericParameterTypes()[arguments.size() - 1])
              .containedType(0);
      MappingIterator<Object> items = RpcJson.MAPPER.readerFor(item).readValues(body);
      while (items.hasNextValue()) {
        readerIn(arguments).accept(items.nextValue());
      }
      return null;
    } catch (IOException | InterruptedException e) {
      throw client.lost(e);
    }
  }

  private InputStream send(String path, List<Object> arguments, Optional<CommandEnvironment> lent)
      throws IOException, InterruptedException {
    List<JsonNode> json =
        arguments.stream()
            .<JsonNode>map(
                each ->
                    each instanceof Consumer
                        ? RpcJson.MAPPER.createObjectNode()
                        : RpcJson.MAPPER.valueToTree(each))
            .toList();
    Optional<Bundle> bundle =
        arguments.stream()
            .flatMap(
                each ->
                    each instanceof UpdateRequest update
                        ? update.files().stream()
                        : Stream.of(each).filter(Bundle.class::isInstance).map(Bundle.class::cast))
            .findFirst();
    Optional<PluginArchive> plugin =
        arguments.stream()
            .filter(PluginArchive.class::isInstance)
            .map(PluginArchive.class::cast)
            .findFirst();
    if (bundle.isEmpty() && plugin.isEmpty()) {
      return client.call(
          path,
          RpcJson.MAPPER.writeValueAsBytes(new RpcCall(json, Optional.empty(), lent)),
          Optional.empty());
    }
    Path archive = Files.createTempFile("orrery-parcel-", "");
    try {
      UploadManifest manifest =
          plugin.isPresent()
              ? UploadManifest.pack(plugin.get(), archive)
              : UploadManifest.pack(
                  bundle.get(),
                  compiler
                      .get()
                      .reusing(storedSourcesFor(arguments).orElse(bundle.get().earlier())),
                  archive);
      return client.call(
          path,
          RpcJson.MAPPER.writeValueAsBytes(new RpcCall(json, Optional.of(manifest), lent)),
          Optional.of(archive));
    } finally {
      Files.delete(archive);
    }
  }

  /** A deployment keeps what was downloaded for it, as it does in an engine's own compilations. */
  private Optional<Sources> storedSourcesFor(List<Object> arguments) {
    return arguments.stream()
        .flatMap(
            each ->
                each instanceof DeploymentRequest made
                    ? Stream.of(made.id())
                    : each instanceof UpdateRequest update
                        ? Stream.of(update.deploymentId())
                        : Stream.empty())
        .findFirst()
        .flatMap(
            id ->
                uploaded()
                    .find(
                        Futures.find(deployments().get(id))
                            .map(DeploymentInfo::blueprintId)
                            .orElse(id)))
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
