package dev.orrery.engine.operation;

import dev.orrery.api.LogLevel;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.EvaluationException;
import dev.orrery.dsl.api.Evaluator;
import dev.orrery.dsl.api.bundle.PluginArchive;
import dev.orrery.dsl.api.plan.DeclaredPlugin;
import dev.orrery.spi.plugin.HookCall;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.PackageIdentity;
import dev.orrery.spi.plugin.Plugin;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs each attempt in its plugin, on a thread that is interrupted to stop it. */
public final class PluginRunner implements AttemptRunner {
  private static final Logger LOG = LoggerFactory.getLogger(PluginRunner.class);

  /** Longer than a plugin takes to go from SIGTERM to SIGKILL. */
  private static final long SECONDS_TO_STOP = 10;

  private final PluginRegistry plugins;
  private final ExecutorService threads;
  private final OperationInvocation.OwnershipCheck ownership;
  private final Map<String, Attempt> latestByInstance = new ConcurrentHashMap<>();

  /** Takes over the plugins and the threads, and closes both. */
  public PluginRunner(
      PluginRegistry plugins,
      ExecutorService threads,
      OperationInvocation.OwnershipCheck ownership) {
    this.ownership = ownership;
    this.plugins = plugins;
    this.threads = threads;
  }

  @Override
  public Optional<String> refusal(
      ResolvedOperation operation, Evaluator evaluator, BooleanSupplier hasCode) {
    return plugins
        .serving(operation, hasCode)
        .map(plugin -> refusalOf(plugin, operation, evaluator))
        .orElseGet(() -> Optional.of(missing(operation)));
  }

  @Override
  public boolean lacks(String plugin, BooleanSupplier hasCode) {
    return plugins.lacks(plugin, hasCode);
  }

  private static Optional<String> refusalOf(
      Plugin plugin, ResolvedOperation operation, Evaluator evaluator) {
    return plugin
        .refusal(operation.mapping().task())
        .or(() -> operation.agent(evaluator).flatMap(plugin::refusal));
  }

  private static String missing(ResolvedOperation operation) {
    DeclaredPlugin declared =
        DeclaredPlugin.in(operation.layout().plan(), operation.mapping().plugin());
    return "its plugin '%s' is not installed%s. Add it with 'plugins install', or put it in the blueprint's folder 'plugins'. A Java plugin's jar belongs in orrery.extensions.folder"
        .formatted(
            operation.mapping().plugin(),
            declared
                .packageName()
                .map(name -> " (the package " + (name + " " + declared.version()).strip() + ")")
                .orElse(""));
  }

  @Override
  public Running start(OperationInvocation call, Consumer<Outcome> ended) {
    Attempt attempt = new Attempt();
    String instanceId = call.resolved().ref().runnerId();
    Optional<Attempt> previous = Optional.ofNullable(latestByInstance.put(instanceId, attempt));
    threads.execute(
        () -> {
          Outcome outcome = attempt.run(call, previous);
          latestByInstance.remove(instanceId, attempt);
          ended.accept(outcome);
        });
    return attempt;
  }

  @Override
  public PackageIdentity identify(PluginArchive code, PackageIdentity known) {
    return plugins.identify(code, known);
  }

  @Override
  public Optional<String> callHook(HookCall call) throws IOException, InterruptedException {
    return plugins.callHook(call);
  }

  @Override
  public void close() {
    threads.shutdown();
    try {
      if (!threads.awaitTermination(SECONDS_TO_STOP, TimeUnit.SECONDS)) {
        LOG.warn("An operation did not end when it was interrupted");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    plugins.close();
  }

  private final class Attempt implements Running {
    private final CountDownLatch over = new CountDownLatch(1);
    private @Nullable Thread thread;
    private boolean stopped;

    Outcome run(OperationInvocation call, Optional<Attempt> previous) {
      try {
        enter();
        // An actor that restarts has stopped its attempt, which may not be gone yet.
        if (previous.isPresent() && !previous.get().over.await(SECONDS_TO_STOP, TimeUnit.SECONDS)) {
          call.log(LogLevel.WARNING, "the attempt before this one has not ended");
        }
        return settle(call, invoke(call));

      } catch (Throwable e) {
        // Even an Error needs an outcome, or the execution would wait for ever.
        logStackTrace(call, e);
        return settle(call, OperationInvocation.outcomeOf(e));
      } finally {
        leave();
      }
    }

    /** A refusal, a value that is missing and a stop are no faults in a plugin's code. */
    private void logStackTrace(OperationInvocation call, Throwable thrown) {
      if (!(thrown instanceof Refusal || thrown instanceof EvaluationException || isStopped())) {
        call.logStackTrace(thrown);
      }
    }

    private synchronized boolean isStopped() {
      return stopped;
    }

    private Outcome settle(OperationInvocation call, Outcome outcome) {
      // The interrupt has done its work, and must not reach the log's storage.
      var unused = Thread.interrupted();
      return call.settle(outcome);
    }

    private Outcome invoke(OperationInvocation call) throws Exception {
      // Asked again, because where an operation runs can depend on runtime properties.
      BooleanSupplier hasCode = () -> call.codeOf(call.plugin()).isPresent();
      Optional<String> refusal = refusal(call.resolved(), call.evaluator(), hasCode);
      if (refusal.isPresent()) {
        return Outcome.aborted(refusal.get());
      }
      call.evaluateInputs();
      call.holdBy(ownership);
      call.confirmTurn();
      plugins.prepare(call);
      Plugin plugin = plugins.serving(call.resolved(), hasCode).orElseThrow();
      return Objects.requireNonNull(plugin.run(call), "the plugin returned no outcome");
    }

    private synchronized void enter() throws InterruptedException {
      if (stopped) {
        throw new InterruptedException();
      }
      thread = Thread.currentThread();
    }

    private synchronized void leave() {
      thread = null;
      over.countDown();
    }

    @Override
    public synchronized void stop() {
      if (thread != null && !stopped) {
        thread.interrupt();
      }
      stopped = true;
    }
  }
}
