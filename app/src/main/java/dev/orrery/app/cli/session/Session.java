package dev.orrery.app.cli.session;

import com.typesafe.config.Config;
import dev.orrery.api.Compilers;
import dev.orrery.api.Orrery;
import dev.orrery.app.Stages;
import dev.orrery.app.access.Users;
import dev.orrery.app.console.Console;
import dev.orrery.app.console.Results;
import dev.orrery.app.simulation.Simulations;
import dev.orrery.dsl.api.BlueprintCompiler;
import dev.orrery.dsl.api.Compilation;
import dev.orrery.dsl.api.Diagnostics;
import dev.orrery.dsl.api.bundle.BlueprintSource;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.spi.storage.Storage;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/** What a command works with. The engine opens when it is first needed, and closes with this. */
public final class Session implements AutoCloseable {
  private static final Duration PAUSE = Duration.ofMillis(100);

  private final GlobalOptions options;
  private final Surroundings surroundings;
  private final Settings settings;
  private final Whereabouts whereabouts;
  private final Approach approach;
  private final CommandFiles files = new CommandFiles();

  public Session(GlobalOptions options, Surroundings surroundings) {
    this.options = options;
    this.surroundings = surroundings;
    this.settings = new Settings(options, surroundings);
    this.whereabouts = new Whereabouts(options, surroundings);
    this.approach = new Approach(this, whereabouts, settings);
  }

  public Console console() {
    return surroundings.console();
  }

  public Results results() {
    return new Results(console(), options.json);
  }

  public InputStream in() {
    return surroundings.in();
  }

  public boolean debug() {
    return options.debug;
  }

  /** Who the journal says asked. */
  public String user() {
    return System.getProperty("user.name", "unknown");
  }

  public Suggestions suggestions() {
    return new Suggestions(options, surroundings);
  }

  /** Overrides a setting of the engine, which must not be open yet. */
  public void set(String setting, Object value) {
    settings.set(setting, value);
  }

  /** Says that actors will be needed, so that what needs no data folder can start now. */
  public void expectWork() {
    Settings.readLibrarySettingsAhead();
  }

  /** The engine's settings, from the files and the options. */
  public Config settings() {
    return settings.forCommands();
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
    return files.leaveOutOf(source.bundle(), settings(), whereabouts.keyFile());
  }

  /** Whether anything was ever stored here. */
  public boolean hasData() {
    return whereabouts.hasData();
  }

  /** The engine, for work on what is stored already. */
  public Orrery engine() {
    return approach.reach(false).engine();
  }

  /** The engine, with a new data folder if there is none. */
  public Orrery engineForNewData() {
    return approach.reach(true).engine();
  }

  public Users users(boolean create) {
    return approach.reach(create).users();
  }

  public Simulations simulations() {
    return new Simulations(engine(), settings());
  }

  /** Whether the engine, which it opens, is in another process. */
  public boolean isRemote() {
    return approach.reach(false) instanceof Reached.Elsewhere;
  }

  public Optional<String> variable(String name) {
    return surroundings.variable(name);
  }

  public Config serverSettings(boolean clustered) {
    return settings.forServer(clustered ? "cluster.conf" : "server.conf");
  }

  public void backUpTo(Path file) {
    approach.reach(false).backUpTo(file);
  }

  /** The store itself, with no engine. The caller closes it. */
  public Storage openStorage() {
    if (whereabouts.server().isPresent()) {
      throw CommandFailure.usage(
          "this works on a data folder or a database, and not through a server");
    }
    return whereabouts.openStorage();
  }

  /** An engine that works by itself, on the data folder. */
  public Holding holdForServing(Config config) {
    if (options.server.isPresent()) {
      throw CommandFailure.usage("serve takes no --server");
    }
    return approach.holdForServing(config);
  }

  /** A list from the engine. Where nothing was ever stored, it is empty. */
  public <T> List<T> list(Function<Orrery, CompletionStage<List<T>>> query) {
    return hasData() ? await(query.apply(engine())) : List.of();
  }

  /** Waits for the engine's answer, or for Ctrl-C. */
  public <T> T await(CompletionStage<T> stage) {
    CompletableFuture<T> answer = stage.toCompletableFuture();
    CompletableFuture.anyOf(answer, surroundings.interruption().raised())
        .exceptionally(failure -> false)
        .join();
    if (!answer.isDone()) {
      throw new CommandFailure(CommandFailure.INTERRUPTED, "Interrupted.");
    }
    return awaitFully(answer);
  }

  /** Does long work that changes nothing, so that Ctrl-C can walk away from it. */
  public <T> T compute(Supplier<T> work) {
    return await(
        CompletableFuture.supplyAsync(
            work, task -> Stages.daemons("work").newThread(task).start()));
  }

  /** Waits even through Ctrl-C, for an answer that decides what the user must be told. */
  public <T> T awaitFully(CompletionStage<T> stage) {
    return Stages.await(stage);
  }

  /** Lets a moment pass, or ends the command at Ctrl-C. */
  public void pause() {
    await(
        new CompletableFuture<Boolean>()
            .completeOnTimeout(true, PAUSE.toMillis(), TimeUnit.MILLISECONDS));
  }

  public Interruption interruption() {
    return surroundings.interruption();
  }

  public boolean isInterrupted() {
    return surroundings.interruption().raised().isDone();
  }

  /** Shows the compiler's warnings, if it has any. */
  public void warn(Diagnostics warnings) {
    if (!warnings.all().isEmpty()) {
      console().note(warnings.render().stripTrailing());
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
      approach.reached().ifPresent(reached -> reached.finish(this, succeeded));
    }
  }

  @Override
  public void close() {
    console().flush();
    approach.reached().ifPresent(Reached::close);
  }
}
