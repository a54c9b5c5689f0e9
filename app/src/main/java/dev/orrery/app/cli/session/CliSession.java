package dev.orrery.app.cli.session;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.typesafe.config.Config;
import dev.orrery.api.Compilers;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.Extensions;
import dev.orrery.api.Orrery;
import dev.orrery.api.Requester;
import dev.orrery.app.terminal.ResultPrinter;
import dev.orrery.app.terminal.Terminal;
import dev.orrery.dsl.api.BlueprintCompiler;
import dev.orrery.dsl.api.Compilation;
import dev.orrery.dsl.api.Diagnostics;
import dev.orrery.dsl.api.bundle.BlueprintSource;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.rest.access.UserStore;
import dev.orrery.rest.simulation.DeploymentSimulations;
import dev.orrery.rest.support.Futures;
import dev.orrery.spi.storage.Storage;
import dev.orrery.testkit.Simulation;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a command works with. The engine opens when it is first needed, and closes with this. */
public final class CliSession implements AutoCloseable {
  private static final Duration PAUSE = Duration.ofMillis(100);

  private final GlobalOptions options;
  private final ProcessContext process;
  private final SettingsLoader settings;
  private final EngineLocation location;
  private final EngineConnector connector;
  private final CommandFiles files = new CommandFiles();
  private @Nullable Extensions extensions;

  public CliSession(GlobalOptions options, ProcessContext process) {
    this.options = options;
    this.process = process;
    this.settings = new SettingsLoader(options, process);
    this.location = new EngineLocation(options, process);
    this.connector = new EngineConnector(this, location, settings);
  }

  public Terminal terminal() {
    return process.terminal();
  }

  public ResultPrinter results() {
    return new ResultPrinter(terminal(), options.json);
  }

  public InputStream in() {
    return process.in();
  }

  public boolean debug() {
    return options.debug;
  }

  /** Who the journal says asked. */
  public String user() {
    return System.getProperty("user.name", "unknown");
  }

  public Requester requester() {
    return new Requester(user(), options.reason, options.idempotencyKey);
  }

  public SuggestedCommands suggestions() {
    return new SuggestedCommands(options, process);
  }

  /** Overrides a setting of the engine, which must not be open yet. */
  public void set(String setting, Object value) {
    settings.set(setting, value);
  }

  /** Says that actors will be needed, so that what needs no data folder can start now. */
  public void expectWork() {
    SettingsLoader.readLibrarySettingsAhead();
  }

  /** The engine's settings, from the files and the options. */
  public Config settings() {
    return settings.forCommands();
  }

  /** The jars that this command's settings name, loaded once. They close with the session. */
  public synchronized Extensions extensions() {
    if (extensions == null) {
      extensions = Extensions.load(settings());
    }
    return extensions;
  }

  /** A simulation with this command's settings, extensions and uploaded blueprints. */
  public Simulation configure(Simulation simulation) {
    Simulation configured =
        simulation
            .threads(Runtime.getRuntime().availableProcessors())
            .config(settings())
            .importingFrom(new LazyUploads(this))
            .extensions(extensions());
    if (!isConnectedElsewhere()) {
      return configured;
    }
    ServerExtensions.warnIfDifferent(this);
    return configured.extensions(
        Extensions.NONE.with(List.of(), ServerExtensions.absentHere(this)));
  }

  /** Has every import that needs a download refused, as {@code --offline} does. */
  public void goOffline() {
    settings.goOffline();
  }

  /** A compiler with these settings and this data folder. It downloads each URL once. */
  public BlueprintCompiler compiler() {
    return Compilers.of(settings()).withStored(new LazyUploads(this));
  }

  void noteInputsFile(Path file) {
    files.add(file);
  }

  /** A blueprint's files, less the inputs files read so far, the settings and the keys. */
  public Bundle bundleOf(BlueprintSource source) {
    return files.leaveOutOf(source.bundle(), settings(), location.keyFile());
  }

  /** Whether anything was ever stored here. */
  public boolean hasData() {
    return location.hasData();
  }

  /** The engine, for work on what is stored already. */
  public Orrery engine() {
    return connector.connect(false).engine().as(requester());
  }

  /** The engine, with a new data folder if there is none. */
  public Orrery engineForNewData() {
    return connector.connect(true).engine().as(requester());
  }

  public UserStore users(boolean create) {
    return connector.connect(create).users().as(requester());
  }

  /** Whether the store is neither a server's nor a database. */
  public boolean isOnDataFolder() {
    return location.server().isEmpty() && !location.isPostgres();
  }

  public DeploymentSimulations simulations() {
    return new DeploymentSimulations(engine(), settings());
  }

  /** Whether the engine, which it opens, is in another process. */
  public boolean isRemote() {
    return connector.connect(false) instanceof EngineHandle.Remote;
  }

  /** The same, but false while the command has needed no engine. */
  boolean isConnectedElsewhere() {
    return connector.connected().filter(EngineHandle.Remote.class::isInstance).isPresent();
  }

  /** Whether another process is seeing an unfinished execution through, as a server does all. */
  public boolean isRunElsewhere(ExecutionInfo unfinished) {
    return isRemote()
        && (location.server().isPresent()
            || await(engine().executions().isRunning(unfinished.id())));
  }

  /** Lets a command that holds the data folder for this one end. The next call connects anew. */
  public void releaseOtherCommand() {
    connector.releaseOtherCommand();
  }

  public Optional<String> variable(String name) {
    return process.variable(name);
  }

  public Config serverSettings(boolean clustered) {
    return settings.forServer(clustered ? "cluster.conf" : "server.conf");
  }

  public void backUpTo(Path file) {
    connector.connect(false).backUpTo(file);
  }

  /** The store itself, with no engine. The caller closes it. */
  public Storage openStorage() {
    if (location.server().isPresent()) {
      throw CommandFailure.usage(
          "this works on a data folder or a database, and not through a server");
    }
    return location.openStorage();
  }

  /** An engine that works by itself, on the data folder. */
  public LocalEngineHandle holdForServing(Config config) {
    if (options.server.isPresent()) {
      throw CommandFailure.usage("serve takes no --server");
    }
    return connector.holdForServing(config);
  }

  /** A list from the engine. Where nothing was ever stored, it is empty. */
  public <T> List<T> list(Function<Orrery, CompletionStage<List<T>>> query) {
    return hasData() ? await(query.apply(engine())) : List.of();
  }

  /** Waits for the engine's answer, or for Ctrl-C. */
  public <T> T await(CompletionStage<T> stage) {
    CompletableFuture<T> answer = stage.toCompletableFuture();
    CompletableFuture.anyOf(answer, process.interruption().raised())
        .exceptionally(failure -> false)
        .join();
    if (!answer.isDone()) {
      throw new CommandFailure(CommandFailure.INTERRUPTED, "Interrupted.");
    }
    return awaitFully(answer);
  }

  /** Does long work that stores nothing on another thread, so that Ctrl-C need not wait for it. */
  public <T> T compute(Supplier<T> work) {
    return await(CompletableFuture.supplyAsync(work, CliSession::startThread));
  }

  /** The same, for work that has no result. */
  public void perform(Runnable work) {
    await(CompletableFuture.runAsync(work, CliSession::startThread));
  }

  private static void startThread(Runnable work) {
    Futures.daemons("work").newThread(work).start();
  }

  /** Waits even through Ctrl-C, for an answer that decides what the user must be told. */
  public <T> T awaitFully(CompletionStage<T> stage) {
    return Futures.await(stage);
  }

  /** Lets a moment pass, or ends the command at Ctrl-C. */
  public void pause() {
    await(new CompletableFuture<Boolean>().completeOnTimeout(true, PAUSE.toMillis(), MILLISECONDS));
  }

  public InterruptHandler interrupts() {
    return process.interruption();
  }

  public boolean isInterrupted() {
    return process.interruption().raised().isDone();
  }

  /** Shows the compiler's warnings, if it has any. */
  public void warn(Diagnostics warnings) {
    if (!warnings.all().isEmpty()) {
      terminal().note(warnings.render().stripTrailing());
    }
  }

  /** The compiler's result. Its errors end the command. */
  public <T> T require(Compilation<T> compilation) {
    T result = compilation.result().orElseThrow(() -> CommandFailure.of(compilation.diagnostics()));
    warn(compilation.diagnostics());
    return result;
  }

  /**
   * Waits for other commands that work through this one, and after a success for all that it set
   * off.
   */
  public void finish(boolean succeeded) {
    if (!isInterrupted()) {
      connector.connected().ifPresent(handle -> handle.finish(this, succeeded));
    }
  }

  @Override
  public void close() {
    terminal().flush();
    connector.connected().ifPresent(EngineHandle::close);
    if (extensions != null) {
      extensions.close();
    }
  }
}
