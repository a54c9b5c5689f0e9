package dev.orrery.plugins.python;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.orrery.api.CommandEnvironment;
import dev.orrery.plugins.machine.AttemptProcesses;
import dev.orrery.plugins.process.ForkServer;
import dev.orrery.plugins.process.JobExit;
import dev.orrery.plugins.process.JobListener;
import dev.orrery.plugins.process.LauncherPool;
import dev.orrery.plugins.process.LocalWorkspace;
import dev.orrery.plugins.process.ProcessJob;
import java.io.IOException;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The processes that have imported a plugin, and that fork its operations on this machine. */
final class ForkServers {
  private static final int MOST = 8;

  /** An import may depend on the variables and the working folder, so they are part of this. */
  private record Key(String interpreter, FileTime built, Optional<CommandEnvironment> command) {}

  private final LauncherPool launchers;
  // Frees an idle one's memory and variables, and keeps what libraries have read from aging.
  private final Duration lifetime;

  /** The least recently used comes first. */
  private final Map<Key, ForkServer> servers = new LinkedHashMap<>(MOST, 1, true);

  ForkServers(LauncherPool launchers, Duration lifetime) {
    this.lifetime = lifetime;
    this.launchers = launchers;
  }

  /** Runs a task to its end, in a process of its own. */
  JobExit run(
      VirtualEnvironments.Built environment, String task, LocalWorkspace here, JobListener listener)
      throws IOException, InterruptedException {
    Key key = new Key(environment.interpreter(), environment.builtAt(), here.environment());
    return admit(key, here).run(here, task, listener);
  }

  private synchronized ForkServer admit(Key key, LocalWorkspace user)
      throws IOException, InterruptedException {
    ForkServer known = servers.get(key);
    if (known != null && known.admit(user)) {
      return known;
    }
    ForkServer server = start(key);
    servers.put(key, server);
    CompletableFuture.delayedExecutor(lifetime.toMillis(), MILLISECONDS)
        .execute(() -> retire(key, server));
    if (servers.size() > MOST) {
      Map.Entry<Key, ForkServer> oldest = servers.entrySet().iterator().next();
      retire(oldest.getKey(), oldest.getValue());
    }
    if (!server.admit(user)) {
      throw new IOException("cannot start " + key.interpreter());
    }
    return server;
  }

  private ForkServer start(Key key) throws IOException, InterruptedException {
    LocalWorkspace home = launchers.workspace(key.command());
    try {
      List<String> command = PythonRuntime.command(home, key.interpreter(), "run_fork_server.py");
      ProcessJob job = ProcessJob.of(command).with(Map.of("CTX_SOCKET_URL", ""));
      return ForkServer.start(home, job.firstOnPath(AttemptProcesses.ctxFolderIn(home)));
    } catch (IOException | InterruptedException | RuntimeException e) {
      home.close();
      throw e;
    }
  }

  private synchronized void retire(Key key, ForkServer server) {
    servers.remove(key, server);
    server.retire();
  }
}
