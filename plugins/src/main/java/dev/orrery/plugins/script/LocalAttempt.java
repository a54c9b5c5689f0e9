package dev.orrery.plugins.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.LogLevel;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.ctx.Ctx;
import dev.orrery.plugins.ctx.Folders;
import dev.orrery.plugins.ctx.Reply;
import dev.orrery.plugins.ctx.Resources;
import dev.orrery.plugins.process.Exit;
import dev.orrery.plugins.process.Job;
import dev.orrery.plugins.process.Listener;
import dev.orrery.plugins.process.Workspace;
import dev.orrery.plugins.text.Utf8;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One run of a script on this machine. */
final class LocalAttempt implements Listener, Folders {

  private final Invocation invocation;
  private final ProcessOptions options;
  private final Workspace workspace;
  private final Path workFolders;
  private final Ctx ctx;

  LocalAttempt(
      Invocation invocation,
      ProcessOptions options,
      Workspace workspace,
      Resources resources,
      Path workFolders) {
    this.invocation = invocation;
    this.options = options;
    this.workspace = workspace;
    this.workFolders = workFolders;
    this.ctx = new Ctx(invocation, resources, this);
  }

  Outcome run(Script script) throws IOException, InterruptedException {
    String file = workspace.write(script.fileName(), Utf8.encode(script.text())).toString();
    Optional<Boolean> known = options.evalPython().or(script::isPython);
    boolean python = known.isPresent() ? known.get() : parsesAsPython(file);
    Job job = python ? pythonJob(file) : shellJob(script, file);
    return ctx.outcome(outcomeOf(workspace.run(job, this), job));
  }

  private boolean parsesAsPython(String file) throws IOException, InterruptedException {
    String check = "import sys\ntry: compile(open(sys.argv[1], 'rb').read(), '', 'exec')\n";
    List<String> command =
        List.of(Python.PROGRAM, "-ISWignore", "-c", check + "except Exception: sys.exit(1)", file);
    Job job =
        new Job(
            command,
            Map.of(),
            Optional.empty(),
            Optional.empty(),
            Optional.of(Python.PROGRAM),
            false);
    return workspace.run(job, this).status() == 0;
  }

  private Job pythonJob(String file) throws IOException {
    if (options.commandPrefix().isPresent()) {
      invocation.log(
          LogLevel.WARNING, "'command_prefix' applies to Python only with 'eval_python: false'");
    }
    List<String> words = Python.command(workspace, "run_script.py", file);
    return job(command(Optional.empty(), words), options.env(), true, Optional.of(Python.PROGRAM));
  }

  private Job shellJob(Script script, String file) throws IOException {
    Optional<String> prefix =
        options.commandPrefix().or(() -> Optional.of("powershell").filter(p -> isPs1(file)));
    List<String> words =
        prefix.isPresent() || script.runsByItself() ? List.of(file) : List.of("/bin/sh", file);
    Value.Dict inputs =
        invocation.inputs().without("script_path").without("script_source").without("process");
    return job(
        command(prefix, words),
        inputs.withAll(options.env()),
        options.hasCtx(),
        script.interpreter().filter(program -> prefix.isEmpty() && !program.equals("/bin/sh")));
  }

  private static boolean isPs1(String file) {
    return file.endsWith(".ps1");
  }

  /** The prefix and the arguments are shell text. Without them, no shell has to start. */
  private List<String> command(Optional<String> prefix, List<String> words) {
    if (prefix.isEmpty() && options.args().isEmpty()) {
      return words;
    }
    List<String> line =
        Stream.of(prefix.stream(), words.stream().map(Job::quote), options.args().stream())
            .flatMap(part -> part)
            .toList();
    return List.of("/bin/sh", "-c", String.join(" ", line));
  }

  private Job job(
      List<String> command, Value.Dict variables, boolean hasCtx, Optional<String> interpreter)
      throws IOException {
    Value url = Value.of(hasCtx ? workspace.ctxUrl() : "");
    return new Job(
        command,
        Environment.of(variables.with("CTX_SOCKET_URL", url), invocation),
        Optional.of(workspace.unpack(getClass(), "bin", List.of("ctx")).toString()),
        options.cwd(),
        interpreter,
        options.stderrToStdout());
  }

  private static Outcome outcomeOf(Exit exit, Job job) {
    if (exit.obstacle().isEmpty()) {
      return exit.status() == 0
          ? Outcome.done()
          : Outcome.failed("the script exited with status " + exit.status());
    }
    return switch (exit.obstacle().get()) {
      case NO_WORKING_FOLDER ->
          Outcome.failed(
              "cannot enter the working folder '%s'".formatted(job.workingFolder().orElseThrow()));
      case NO_INTERPRETER ->
          Outcome.aborted(
              "the script needs %s, which is not installed or not on PATH"
                  .formatted(job.interpreter().orElseThrow()));
    };
  }

  @Override
  public void stdout(String line) {
    if (options.logStdout()) {
      invocation.log(LogLevel.INFO, line);
    }
  }

  @Override
  public void stderr(String line) {
    if (options.logStderr()) {
      invocation.log(LogLevel.WARNING, line);
    }
  }

  @Override
  public Reply call(List<String> request) throws InterruptedException {
    return ctx.answer(request);
  }

  @Override
  public String forDownload() throws IOException {
    return workspace.newDownloadFolder().toString();
  }

  @Override
  public String forDeployment() throws IOException {
    String name = URLEncoder.encode(invocation.deploymentId(), UTF_8).replace(".", "%2E");
    return Files.createDirectories(workFolders.resolve(name)).toString();
  }

  @Override
  public void starting() throws InterruptedException {
    invocation.confirmTurn();
  }
}
