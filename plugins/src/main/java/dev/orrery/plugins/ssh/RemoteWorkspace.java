package dev.orrery.plugins.ssh;

import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.plugins.process.BundledFiles;
import dev.orrery.plugins.process.CapturedOutput;
import dev.orrery.plugins.process.EncodedReply;
import dev.orrery.plugins.process.JobExit;
import dev.orrery.plugins.process.JobListener;
import dev.orrery.plugins.process.LineSplitter;
import dev.orrery.plugins.process.ProcessJob;
import dev.orrery.plugins.process.Workspace;
import dev.orrery.plugins.text.Utf8;
import dev.orrery.spi.plugin.Invocation;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.ArrayUtils;

/** A running {@code remote.sh}. It leaves nothing on the host but what its jobs leave. */
public final class RemoteWorkspace implements Workspace {
  /** Above this a file is sent as it is, which costs a round trip, and not as shell text. */
  private static final int LONGEST_AS_TEXT = 32 << 10;

  private static final int SENT_AT_ONCE = 256 << 10;
  private static final int LONGEST_REQUEST = 64 << 20;

  private final RemoteShell shell;
  private final ByteArrayOutputStream request = new ByteArrayOutputStream();

  /** Reports of the running job that came while a file was sent. */
  private final Deque<String> postponed = new ArrayDeque<>();

  private final Optional<Duration> jobLimit;
  private String folder = "";
  private String home = "";
  private boolean runsPrograms = true;
  private int downloadCount;

  private RemoteWorkspace(RemoteShell shell, Optional<Duration> jobLimit) {
    this.jobLimit = jobLimit;
    this.shell = shell;
  }

  /**
   * Takes over the shell.
   *
   * @param family is the same for the workspaces that may not run beside this one
   */
  static RemoteWorkspace open(RemoteShell shell, RemoteLocation location, String family)
      throws IOException, InterruptedException {
    RemoteWorkspace workspace = new RemoteWorkspace(shell, location.jobLimit());
    try {
      shell.begin(location);
      shell.send(BundledFiles.read(RemoteWorkspace.class, "remote.sh"));
      String name =
          family + "-" + HexFormat.of().toHexDigits(UUID.randomUUID().getLeastSignificantBits());
      workspace.tell("orrery_open", shell.mark(), location.base().orElse(""), name);
      var unused = workspace.awaitExit(new CapturedOutput(), Optional.empty());
      return workspace;
    } catch (IOException | InterruptedException | RuntimeException e) {
      shell.close();
      throw e;
    }
  }

  /** The host's key, and then those of its jump hosts, each as {@code TYPE BASE64}. */
  public List<String> hostKeys() {
    return shell.hostKeys();
  }

  @Override
  public String ctxUrl() {
    return "fifo://" + folder + "/attempt";
  }

  @Override
  public String python() {
    return "python3";
  }

  @Override
  public boolean runsPrograms() {
    return runsPrograms;
  }

  @Override
  public String write(String name, byte[] content) throws IOException, InterruptedException {
    String file = folder + "/attempt/" + name;
    put(file, content);
    require("chmod", "755", file);
    return file;
  }

  @Override
  public String copy(String name, FileContent content) throws IOException, InterruptedException {
    String file = folder + "/attempt/" + name;
    put(file, content);
    return file;
  }

  @Override
  public String unpack(Class<?> neighbour, String name, List<String> files)
      throws IOException, InterruptedException {
    String copy = folder + "/" + name;
    List<String> paths = files.stream().map(file -> copy + "/" + file).toList();
    require(
        Stream.concat(
                Stream.of("mkdir", "-p"), paths.stream().map(FilenameUtils::getFullPath).distinct())
            .toArray(String[]::new));
    for (String file : files) {
      put(copy + "/" + file, BundledFiles.read(neighbour, name + "/" + file));
    }
    require(Stream.concat(Stream.of("chmod", "755"), paths.stream()).toArray(String[]::new));
    return copy;
  }

  private void put(String file, byte[] content) throws IOException, InterruptedException {
    if (content.length <= LONGEST_AS_TEXT && !ArrayUtils.contains(content, (byte) 0)) {
      String text = ProcessJob.quote(Utf8.decode(content));
      shell.send("printf %s " + text + " >" + ProcessJob.quote(file) + " || exit");
    } else {
      stream(file, FileContent.of(content));
    }
  }

  private void put(String file, FileContent content) throws IOException, InterruptedException {
    if (content.size() <= LONGEST_AS_TEXT) {
      put(file, content.get());
    } else {
      stream(file, content);
    }
  }

  private void stream(String file, FileContent content) throws IOException, InterruptedException {
    tell("orrery_receive", file, Long.toString(content.size()));
    await("send");
    try (InputStream bytes = content.open()) {
      for (byte[] some = bytes.readNBytes(SENT_AT_ONCE);
          some.length > 0;
          some = bytes.readNBytes(SENT_AT_ONCE)) {
        shell.send(some);
      }
    }
    await("received");
  }

  private void await(String expected) throws IOException, InterruptedException {
    for (String report = shell.next(); !report.equals(expected); report = shell.next()) {
      postponed.add(report);
    }
  }

  @Override
  public String newDownloadFolder() throws IOException, InterruptedException {
    if (downloadCount == 0) {
      tell("orrery_keep_downloads");
    }
    return made(folder + ".downloads/" + ++downloadCount);
  }

  @Override
  public String workFolder(Invocation invocation) throws IOException, InterruptedException {
    String path = made(home + "/.local/state/orrery/work/" + invocation.workFolderName());
    tell("chmod", "700", path);
    return path;
  }

  private String made(String path) throws IOException, InterruptedException {
    tell("mkdir", "-p", path);
    return path;
  }

  @Override
  public JobExit run(ProcessJob job, JobListener listener)
      throws IOException, InterruptedException {
    listener.starting();
    shell.divert(
        new LineSplitter(listener.longestLine(), listener::stdout),
        new LineSplitter(listener.longestLine(), listener::stderr));
    try {
      shell.send(job.asShellFunction() + "orrery_run");
      return awaitExit(listener, jobLimit.map(limit -> System.nanoTime() + limit.toNanos()));
    } finally {
      shell.collectErrors();
    }
  }

  private JobExit awaitExit(JobListener listener, Optional<Long> deadline)
      throws IOException, InterruptedException {
    Optional<ProcessJob.Obstacle> obstacle = Optional.empty();
    Optional<Integer> status = Optional.empty();
    boolean drained = false;
    while (status.isEmpty() || !drained) {
      String report =
          postponed.isEmpty() ? nextOrStop(listener, deadline) : postponed.removeFirst();
      String detail = report.substring(report.indexOf(' ') + 1);
      switch (report.split(" ", 2)[0]) {
        case "drained" -> drained = true;
        case "exit" -> status = Optional.of(Integer.parseInt(detail));
        case "refused" -> obstacle = Optional.of(ProcessJob.Obstacle.valueOf(detail));
        case "folder" -> folder = detail;
        case "noexec" -> runsPrograms = false;
        case "home" -> home = detail;
        default -> serve(report, listener);
      }
    }
    return new JobExit(status.get(), false, obstacle);
  }

  private String nextOrStop(JobListener listener, Optional<Long> deadline)
      throws IOException, InterruptedException {
    try {
      return shell.next(deadline);
    } catch (InterruptedException e) {
      stop(listener);
      throw e;
    } catch (TimeoutException e) {
      stop(listener);
      throw new IOException(
          "the command did not end within %d s".formatted(jobLimit.orElseThrow().toSeconds()), e);
    }
  }

  /** SIGTERM, then SIGKILL. In between, the script's trap may still call {@code ctx}. */
  private void stop(JobListener listener) throws InterruptedException {
    try {
      shell.send("echo >&4");
      long deadline = RemoteShell.deadlineToEnd();
      for (Optional<String> report = shell.nextBefore(deadline);
          report.isPresent();
          report = shell.nextBefore(deadline)) {
        serve(report.get(), listener);
      }
    } catch (IOException gone) {
      // The host ends the job when it learns of that, or else the next attempt does.
    }
  }

  private void serve(String report, JobListener listener) throws IOException, InterruptedException {
    if (report.startsWith("data ")) {
      request.writeBytes(
          HexFormat.of().parseHex(report.substring("data ".length()).replace(" ", "")));
      if (request.size() > LONGEST_REQUEST) {
        throw new IOException("a ctx call on a host may have at most 64 MiB");
      }
    } else if (report.matches("call [\\w-]+")) {
      String call = report.substring("call ".length());
      byte[] words = request.toByteArray();
      request.reset();
      try (EncodedReply answer = EncodedReply.to(words, listener)) {
        if (answer.file().isPresent()) {
          put(folder + "/attempt/." + call + ".reply", answer.file().get().content());
        }
        tell("orrery_answer", call, answer.line());
      }
    }
  }

  private void tell(String... words) throws IOException, InterruptedException {
    shell.send(ProcessJob.line(List.of(words)));
  }

  /** The shell ends if this fails, and what it has printed says why. */
  private void require(String... words) throws IOException, InterruptedException {
    shell.send(ProcessJob.line(List.of(words)) + " || exit");
  }

  @Override
  public void close() {
    shell.close();
  }
}
