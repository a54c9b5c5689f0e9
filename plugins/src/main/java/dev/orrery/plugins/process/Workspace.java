package dev.orrery.plugins.process;

import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.spi.plugin.Invocation;
import java.io.IOException;
import java.util.List;

/** One attempt's private folder on some machine, and the means to run jobs there. */
public interface Workspace extends AutoCloseable {
  /** What {@code CTX_SOCKET_URL} must be for a job's calls to reach its listener. */
  String ctxUrl();

  /** The Python interpreter of that machine. */
  String python();

  /** False if the machine has no folder for it that is not mounted {@code noexec}. */
  boolean runsPrograms();

  /** Adds an executable file, and gives its path. */
  String write(String name, byte[] content) throws IOException, InterruptedException;

  /** Adds a file of any size, and gives its path. */
  String copy(String name, FileContent content) throws IOException, InterruptedException;

  /** The path of a copy of a resource folder that lies beside a class. */
  String unpack(Class<?> neighbour, String name, List<String> files)
      throws IOException, InterruptedException;

  /** A new folder that goes with the workspace, unless a job leaves a process running. */
  String newDownloadFolder() throws IOException, InterruptedException;

  /** The deployment's private folder on that machine, which outlasts the workspace. */
  String workFolder(Invocation invocation) throws IOException, InterruptedException;

  /** Runs a job to its end. An interrupt stops it, and is thrown when its process group is gone. */
  JobExit run(ProcessJob job, JobListener listener) throws IOException, InterruptedException;

  @Override
  void close();
}
