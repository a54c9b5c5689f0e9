package dev.orrery.plugins.process;

import dev.orrery.api.CommandEnvironment;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.spi.plugin.Invocation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.io.file.PathUtils;

/** A workspace on this machine. */
public final class LocalWorkspace implements Workspace {
  private static final FileAttribute<?> PRIVATE =
      PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));

  private final LauncherPool launchers;
  private final Launcher launcher;
  private final Path folder;
  private final Path downloads;
  private final List<Path> written = new ArrayList<>();
  private Optional<FolderUse> folderUse = Optional.empty();
  private int downloadCount;
  private boolean leftRunning;

  LocalWorkspace(LauncherPool launchers, Launcher launcher) throws IOException {
    this.launchers = launchers;
    this.launcher = launcher;
    // Short, because a shell reads each job from its pipe byte by byte.
    String name = HexFormat.of().toHexDigits(UUID.randomUUID().getLeastSignificantBits());
    folder = Files.createDirectory(launcher.folder().resolve(name), PRIVATE);
    // Outside the launcher's folder, because a server that a script leaves running may need them.
    downloads = launcher.folder().resolveSibling("orrery-" + name);
  }

  @Override
  public String python() {
    return launchers.python();
  }

  @Override
  public String workFolder(Invocation invocation) throws IOException, InterruptedException {
    Path work = invocation.workFolder();
    if (folderUse.isEmpty()) {
      folderUse = Optional.of(FolderUse.begin(work, folder));
      folderUse.get().awaitOthers();
    }
    return work.toString();
  }

  @Override
  public boolean runsPrograms() {
    return launcher.runsPrograms();
  }

  @Override
  public String ctxUrl() {
    return new CtxEndpoint(folder).url();
  }

  @Override
  public String write(String name, byte[] content) throws IOException {
    Path file = folder.resolve(name);
    launchers.writeExecutable(file, content);
    written.add(file);
    return file.toString();
  }

  @Override
  public String copy(String name, FileContent content) throws IOException {
    Path file = folder.resolve(name);
    written.add(file);
    content.copyTo(file);
    return file.toString();
  }

  /** The copy is made once for many attempts. */
  @Override
  public String unpack(Class<?> neighbour, String name, List<String> files) throws IOException {
    Path copy = launcher.folder().resolve(name);
    if (!Files.exists(copy.resolve(files.get(files.size() - 1)))) {
      for (String file : files) {
        Files.createDirectories(copy.resolve(file).getParent());
        launchers.writeExecutable(
            copy.resolve(file), BundledFiles.read(neighbour, name + "/" + file));
      }
    }
    return copy.toString();
  }

  @Override
  public String newDownloadFolder() throws IOException {
    if (downloadCount == 0) {
      Files.createDirectory(downloads, PRIVATE);
    }
    return Files.createDirectories(downloads.resolve(Integer.toString(++downloadCount))).toString();
  }

  @Override
  public JobExit run(ProcessJob job, JobListener listener)
      throws IOException, InterruptedException {
    return run(job.asShellFunction(), listener);
  }

  /** Runs a task in a process that is forked by the server which reads that FIFO. */
  JobExit runForked(Path server, String task, JobListener listener)
      throws IOException, InterruptedException {
    written.add(folder.resolve(".group"));
    String call = "orrery_fork " + ProcessJob.line(List.of(server.toString(), task));
    return run("orrery_job() { " + call + "; }\n", listener);
  }

  private JobExit run(String job, JobListener listener) throws IOException, InterruptedException {
    JobExit exit = launcher.run(job, new CtxEndpoint(folder), listener);
    leftRunning = exit.leftRunning() || !launcher.isReusable();
    return exit;
  }

  /** What its jobs inherit in place of the engine's. */
  public Optional<CommandEnvironment> environment() {
    return launcher.environment();
  }

  Path forkFifo() {
    return launcher.folder().resolve("fork");
  }

  /** Kills its job, from any thread. It can run no other. */
  void kill() {
    launcher.retire();
  }

  @Override
  public void close() {
    try {
      removeFolder();
      if (downloadCount > 0 && !leftRunning) {
        PathUtils.deleteDirectory(downloads);
      }
    } catch (IOException | UncheckedIOException e) {
      // The launcher removes what it can when it ends.
      launcher.retire();
    } finally {
      launchers.release(launcher);
    }
  }

  private void removeFolder() throws IOException {
    if (folderUse.isPresent()) {
      folderUse.get().end();
    }
    for (Path file : written) {
      Files.deleteIfExists(file);
    }
    if (!folder.toFile().delete() && Files.exists(folder)) {
      Path closed = Files.move(folder, folder.resolveSibling(folder.getFileName() + ".closed"));
      new CtxEndpoint(closed).failWaitingCalls();
      PathUtils.deleteDirectory(closed);
    }
  }
}
