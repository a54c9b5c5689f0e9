package dev.orrery.plugins.script;

import dev.orrery.api.LogLevel;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.ctx.ResourceReader;
import dev.orrery.plugins.machine.AttemptProcesses;
import dev.orrery.plugins.process.CapturedOutput;
import dev.orrery.plugins.process.LocalWorkspace;
import dev.orrery.plugins.process.ProcessJob;
import dev.orrery.plugins.process.Workspace;
import dev.orrery.plugins.python.PythonRuntime;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** One run of a script, on whichever machine its workspace is. */
public record ScriptAttempt(
    Invocation invocation, ProcessOptions options, ScriptFile script, ResourceReader resources) {
  /** Reads the options and the script, before any machine is asked for. */
  public static ScriptAttempt of(
      Invocation invocation, ProcessOptions options, ResourceReader resources)
      throws IOException, InterruptedException {
    return new ScriptAttempt(
        invocation, options, ScriptFile.of(invocation.inputs(), resources, invocation), resources);
  }

  /**
   * Runs it.
   *
   * @param variables what a shell script gets, under the option {@code env}
   * @param ofFailure the outcome of an exit status other than 0
   */
  public Outcome run(Workspace workspace, Value.Dict variables, IntFunction<Outcome> ofFailure)
      throws IOException, InterruptedException {
    var attempt = new AttemptProcesses(invocation, workspace, resources, options.muted(), Map.of());
    ScriptFile fitted =
        workspace instanceof LocalWorkspace ? script.withFoldersOf(invocation) : script;
    if (!fitted.equals(script)) {
      // It uses the working folder without asking for it.
      var unused = workspace.workFolder(invocation);
    }
    String file = fitted.writeTo(workspace);
    Optional<Boolean> known = options.evalPython().or(script::isPython);
    boolean python = known.isPresent() ? known.get() : parsesAsPython(workspace, file);
    if (!python) {
      script.requireRunnableIn(workspace);
    }
    ProcessJob job =
        python ? pythonJob(attempt, workspace, file) : shellJob(attempt, file, variables);
    return attempt.run(job.in(options.cwd()).joiningOutput(options.stderrToStdout()), ofFailure);
  }

  public static Outcome failed(int status) {
    return Outcome.failed("the script exited with status " + status);
  }

  private static boolean parsesAsPython(Workspace workspace, String file)
      throws IOException, InterruptedException {
    String check = "import sys\ntry: compile(open(sys.argv[1], 'rb').read(), '', 'exec')\n";
    List<String> command =
        List.of(
            workspace.python(), "-ISWignore", "-c", check + "except Exception: sys.exit(1)", file);
    return workspace
            .run(
                ProcessJob.of(command).needing(Optional.of(workspace.python())),
                new CapturedOutput())
            .status()
        == 0;
  }

  private ProcessJob pythonJob(AttemptProcesses attempt, Workspace workspace, String file)
      throws IOException, InterruptedException {
    if (options.commandPrefix().isPresent()) {
      invocation.log(
          LogLevel.WARNING, "'command_prefix' applies to Python only with 'eval_python: false'");
    }
    List<String> words =
        PythonRuntime.command(workspace, workspace.python(), "run_script.py", file);
    return attempt
        .job(command(Optional.empty(), words), options.env(), true)
        .needing(Optional.of(workspace.python()));
  }

  private ProcessJob shellJob(AttemptProcesses attempt, String file, Value.Dict variables)
      throws IOException, InterruptedException {
    Optional<String> prefix =
        options
            .commandPrefix()
            .or(() -> Optional.of("powershell").filter(any -> file.endsWith(".ps1")));
    List<String> words =
        prefix.isPresent() || script.runsByItself() ? List.of(file) : List.of("/bin/sh", file);
    Value.Dict inputs =
        variables.without("script_path").without("script_source").without("process");
    return attempt
        .job(command(prefix, words), inputs.withAll(options.env()), options.hasCtx())
        .needing(
            script.interpreter().filter(program -> prefix.isEmpty() && !program.equals("/bin/sh")));
  }

  /** The prefix and the arguments are shell text. Without them, no shell has to start. */
  private List<String> command(Optional<String> prefix, List<String> words) {
    if (prefix.isEmpty() && options.args().isEmpty()) {
      return words;
    }
    List<String> line =
        Stream.of(prefix.stream(), words.stream().map(ProcessJob::quote), options.args().stream())
            .flatMap(part -> part)
            .toList();
    return List.of("/bin/sh", "-c", String.join(" ", line));
  }
}
