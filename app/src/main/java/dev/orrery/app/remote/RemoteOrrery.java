package dev.orrery.app.remote;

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
import dev.orrery.app.Stages;
import dev.orrery.app.access.Users;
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
  private final Connection connection;
  private final Supplier<BlueprintCompiler> compiler;
  private final ExecutorService threads = Executors.newCachedThreadPool(Stages.daemons("remote"));
  private final Store.Ports store;
  private final Optional<CommandEnvironment> environment;

  /** Connects when it is first asked for something. */
  public RemoteOrrery(Endpoint endpoint, Supplier<BlueprintCompiler> compiler) {
    this(endpoint, compiler, Optional.empty());
  }

  /** The environment goes with each call that may run scripts, so it is not for a server. */
  public RemoteOrrery(
      Endpoint endpoint,
      Supplier<BlueprintCompiler> compiler,
      Optional<CommandEnvironment> environment) {
    this.environment = environment;
    this.connection = new Connection(endpoint);
    this.compiler = compiler;
    this.store = new Store.Ports(service("store", Store.class));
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
    connection.download(CallRoutes.BACKUP, file, draft -> Files.move(draft, file));
  }

  public Users users() {
    return service("users", Users.class);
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
          return Stages.await(store.store().givesContent())
              ? here
              : new ViewersAudit(here, service("audits", AuditCalls.class), connection);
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
    connection.close();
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
          new RemoteWatch(connection, (String) arguments.get(0), readerIn(arguments), threads);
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
            service + "/" + Wire.nameOf(method),
            arguments,
            environment.filter(any -> Wire.withEnvironment(method).isPresent()))) {
      if (arguments.stream().noneMatch(Consumer.class::isInstance)) {
        return Wire.MAPPER.readValue(body, Wire.resultOf(method));
      }
      JavaType item =
          Wire.MAPPER
              .constructType(method.getGenericParameterTypes()[arguments.size() - 1])
              .containedType(0);
      MappingIterator<Object> items = Wire.MAPPER.readerFor(item).readValues(body);
      while (items.hasNextValue()) {
        readerIn(arguments).accept(items.nextValue());
      }
      return null;
    } catch (IOException | InterruptedException e) {
      throw connection.lost(e);
    }
  }

  private InputStream send(String path, List<Object> arguments, Optional<CommandEnvironment> lent)
      throws IOException, InterruptedException {
    List<JsonNode> json =
        arguments.stream()
            .<JsonNode>map(
                each ->
                    each instanceof Consumer
                        ? Wire.MAPPER.createObjectNode()
                        : Wire.MAPPER.valueToTree(each))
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
      return connection.call(
          path,
          Wire.MAPPER.writeValueAsBytes(new Call(json, Optional.empty(), lent)),
          Optional.empty());
    }
    Path archive = Files.createTempFile("orrery-parcel-", "");
    try {
      Parcel parcel =
          plugin.isPresent()
              ? Parcel.pack(plugin.get(), archive)
              : Parcel.pack(
                  bundle.get(),
                  compiler
                      .get()
                      .reusing(storedSourcesFor(arguments).orElse(bundle.get().earlier())),
                  archive);
      return connection.call(
          path,
          Wire.MAPPER.writeValueAsBytes(new Call(json, Optional.of(parcel), lent)),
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
                        Stages.find(deployments().get(id))
                            .map(DeploymentInfo::blueprintId)
                            .orElse(id)))
        .map(UploadedBlueprint::sources);
  }

  private StoredImports uploaded() {
    return new StoredImports() {
      @Override
      public Optional<UploadedBlueprint> find(String id) {
        return Stages.find(blueprints().get(id))
            .map(blueprint -> BlueprintContents.of(blueprint, store));
      }

      @Override
      public List<InstalledPlugin> versionsOf(String plugin) {
        return Stages.await(plugins().list()).stream()
            .filter(each -> each.name().equals(plugin))
            .map(each -> BlueprintContents.of(each, store))
            .toList();
      }

      @Override
      public List<String> ids() {
        return Stages.await(blueprints().list()).stream().map(BlueprintInfo::id).toList();
      }
    };
  }
}
