package dev.orrery.app.cli.session;

import com.typesafe.config.Config;
import dev.orrery.api.Compilers;
import dev.orrery.api.Orrery;
import dev.orrery.app.console.Console;
import dev.orrery.app.console.Results;
import dev.orrery.dsl.api.BlueprintCompiler;
import dev.orrery.dsl.api.Compilation;
import dev.orrery.dsl.api.Diagnostics;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;

/** What a command works with. The engine opens when it is first needed, and closes with this. */
public final class Session implements AutoCloseable {
  private final GlobalOptions options;
  private final Surroundings surroundings;
  private final LocalEngine local;

  public Session(GlobalOptions options, Surroundings surroundings) {
    this.options = options;
    this.surroundings = surroundings;
    this.local = new LocalEngine(options, surroundings);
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
    local.set(setting, value);
  }

  /** Says that actors will be needed, so that what needs no data folder can start now. */
  public void expectWork() {
    LocalEngine.readLibrarySettingsAhead();
  }

  /** The engine's settings, from the files and the options. */
  public Config settings() {
    return local.settings();
  }

  /** Has every import that needs a download refused, as {@code --offline} does. */
  public void goOffline() {
    local.goOffline();
  }

  /** A compiler with these settings and this data folder. It downloads each URL once. */
  public BlueprintCompiler compiler() {
    return Compilers.of(settings()).withUploaded(new LazyUploads(local));
  }

  /** Whether anything was ever stored here. */
  public boolean hasData() {
    return local.hasData();
  }

  /** The engine, for work on what is stored already. */
  public Orrery engine() {
    return local.open(false);
  }

  /** The engine, with a new data folder if there is none. */
  public Orrery engineForNewData() {
    return local.open(true);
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
            work,
            task -> {
              Thread thread = new Thread(task, "orrery-work");
              thread.setDaemon(true);
              thread.start();
            }));
  }

  /** Waits even through Ctrl-C, for an answer that decides what the user must be told. */
  public <T> T awaitFully(CompletionStage<T> stage) {
    try {
      return stage.toCompletableFuture().join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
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

  /** Waits for what the command has set off in other deployments, such as a proxy's refresh. */
  public void finishEffects() {
    local.opened().ifPresent(engine -> await(engine.executions().whenIdle()));
  }

  @Override
  public void close() {
    console().flush();
    local.close();
  }
}
