package dev.orrery.plugins.process;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.io.IOUtils;

/**
 * A process that forks jobs for other workspaces. It is itself a launcher's job, and so ends with
 * the engine. What it forks is stopped and killed by the launcher of the workspace that asked.
 */
public final class ForkServer {
  private final LocalWorkspace home;
  private final Path fifo;
  // Keeps what is asked for until the process has started to read.
  private final RandomAccessFile requests;
  private final Set<LocalWorkspace> users = new HashSet<>();
  private boolean retired;
  private Optional<String> ending = Optional.empty();
  private volatile String lastError = "";

  private ForkServer(LocalWorkspace home) throws IOException {
    this.home = home;
    this.fifo = home.forkFifo();
    this.requests = Fifos.open(fifo);
  }

  /**
   * Starts the process.
   *
   * @param home is closed when the process ends
   * @param job gets one more argument: the FIFO that has the requests
   */
  public static ForkServer start(LocalWorkspace home, ProcessJob job) throws IOException {
    ForkServer server = new ForkServer(home);
    ProcessJob serving = job.withArgument(server.fifo.toString());
    Thread thread = new Thread(() -> server.serve(serving), "orrery-fork-server");
    thread.setDaemon(true);
    thread.start();
    return server;
  }

  private void serve(ProcessJob job) {
    String how = "was stopped";
    try {
      how = "exited with status " + home.run(job, new LastError()).status() + lastError;
    } catch (IOException | InterruptedException e) {
      // Its launcher has gone, and has taken the process along.
    } finally {
      end(how);
      IOUtils.closeQuietly(requests);
      home.kill();
      home.close();
    }
  }

  /** Nobody is left to report how the forked jobs end, so they are killed. */
  private synchronized void end(String how) {
    ending = Optional.of(how);
    users.forEach(LocalWorkspace::kill);
  }

  /** Promises to {@link #run} one job for the workspace, unless the server takes no more. */
  public synchronized boolean admit(LocalWorkspace user) {
    return !retired && ending.isEmpty() && users.add(user);
  }

  /** Runs a task for an admitted workspace, as {@link Workspace#run} runs a job. */
  public JobExit run(LocalWorkspace user, String task, JobListener listener)
      throws IOException, InterruptedException {
    try {
      return user.runForked(fifo, task, listener);
    } catch (IOException e) {
      throw explained(e);
    } finally {
      leave(user);
    }
  }

  private synchronized IOException explained(IOException e) {
    return ending
        .map(how -> new IOException("the process that forks the plugin's operations " + how, e))
        .orElse(e);
  }

  private synchronized void leave(LocalWorkspace user) {
    users.remove(user);
    if (retired) {
      retire();
    }
  }

  /** Admits no more, and ends the process as soon as its jobs have ended. */
  public synchronized void retire() {
    retired = true;
    if (users.isEmpty()) {
      home.kill();
    }
  }

  /** What imports print has been logged by the operation that first made them. */
  private final class LastError implements JobListener {
    @Override
    public void stdout(String line) {}

    @Override
    public void stderr(String line) {
      lastError = ": " + line;
    }
  }
}
