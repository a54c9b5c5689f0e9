package dev.orrery.plugins.tosca;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.plugins.machine.AttemptProcesses;
import dev.orrery.plugins.machine.Machines;
import dev.orrery.plugins.process.CapturedOutput;
import dev.orrery.plugins.process.ProcessJob;
import dev.orrery.plugins.process.Workspace;
import dev.orrery.plugins.python.PythonRuntime;
import dev.orrery.plugins.script.ScriptAttempt;
import dev.orrery.plugins.ssh.RemoteHost;
import dev.orrery.plugins.text.Utf8;
import dev.orrery.spi.plugin.Outcome;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One run of a shell or Python script. Its inputs and its outputs are environment variables. */
record ToscaScript(ImplementationRun implementation, Machines machines) {
  private static final Pattern SHELL =
      Pattern.compile("#!\\s*(?:\\S*/env\\s+)?(\\S*\\b(?:ba|da|k|z|a)?sh)\\b[ \\t]*(-[a-z]+)?.*");
  private static final String EXPORTED = "exported";

  /** The script is read into the shell, whose variables are then still there when it ends. */
  private static final String SHELL_WRAPPER =
      """
      orrery_keep() { for orrery_name in %s; do
        eval "[ -z \\"\\${$orrery_name+set}\\" ] || printf %%s \\"\\$$orrery_name\\" >%s/$orrery_name"
      done; }
      trap orrery_keep EXIT
      . "$0"
      orrery_status=$?; orrery_keep; exit $orrery_status
      """;

  private static final String PYTHON_WRAPPER =
      """
      import os, runpy, sys
      try:
          runpy.run_path(%s, run_name="__main__")
      finally:
          for name in set(%s) & set(os.environ):
              with open(os.path.join(%s, name), "wb") as file:
                  file.write(os.fsencode(os.environ[name]))
      """;

  Outcome run() throws InterruptedException {
    Optional<RemoteHost> host = implementation.host(machines.hosts());
    return host.isPresent()
        ? machines.on(host.get(), implementation.location(host.get()), this::runIn)
        : machines.here(implementation.call(), this::runIn);
  }

  private Outcome runIn(Workspace workspace) throws IOException, InterruptedException {
    OutputWriter outputs = OutputWriter.of(implementation);
    List<String> names =
        outputs.names().stream().filter(name -> name.matches("[A-Za-z_]\\w*")).toList();
    String folder = workspace.newDownloadFolder();
    String exported = names.isEmpty() ? "" : workspace.newDownloadFolder();
    FileStaging staging = new FileStaging(workspace);
    staging.putBeside(implementation, folder);
    staging.putAtLocations(implementation);
    staging.finish();

    InputMap settings = implementation.settings();
    List<String> command =
        new ArrayList<>(
            command(workspace, folder + "/" + implementation.script().fileName(), names, exported));
    command.addAll(settings.texts("process.args"));
    AttemptProcesses attempt =
        new AttemptProcesses(
            implementation.call(), workspace, machines.resources(), Set.of(), Map.of());
    ProcessJob job =
        attempt
            .job(command, implementation.inputsIn(folder), true)
            .in(settings.text("process.cwd").or(() -> Optional.of(folder)));
    Outcome outcome = attempt.run(job.needing(Optional.of(command.get(0))), ScriptAttempt::failed);

    staging.removeFromLocations(implementation);
    return outcome instanceof Outcome.Done
        ? outputs.store(read(workspace, exported, names))
        : outcome;
  }

  private List<String> command(
      Workspace workspace, String file, List<String> names, String exported)
      throws IOException, InterruptedException {
    String text = implementation.script().text();
    if (file.endsWith(".py")) {
      String wrapper =
          PYTHON_WRAPPER.formatted(
              ValueJson.write(Value.of(file)),
              ValueJson.write(new Value.Items(names.stream().map(Value::of).toList())),
              ValueJson.write(Value.of(exported)));
      return PythonRuntime.command(
          workspace,
          workspace.python(),
          "run_script.py",
          names.isEmpty() ? file : workspace.write(EXPORTED + ".py", Utf8.encode(wrapper)));
    }
    implementation.script().requireRunnableIn(workspace);
    Matcher shell = SHELL.matcher(text);
    boolean isShell = shell.lookingAt();
    if (text.startsWith("#!") && (names.isEmpty() || !isShell)) {
      return List.of(file);
    }
    // TOSCA's own type for a script that says nothing is Bash.
    List<String> interpreter =
        isShell
            ? Stream.of(shell.group(1), shell.group(2)).filter(Objects::nonNull).toList()
            : List.of("bash");
    List<String> arguments =
        names.isEmpty()
            ? List.of(file)
            : List.of(
                "-c",
                "orrery_to="
                    + ProcessJob.quote(exported)
                    + "\n"
                    + SHELL_WRAPPER.formatted(String.join(" ", names), "\\\"\\$orrery_to\\\""),
                file);
    return Stream.concat(interpreter.stream(), arguments.stream()).toList();
  }

  /** They are removed as they are read, since the folder stays if the script has left a process. */
  private static Value.Dict read(Workspace workspace, String folder, List<String> names)
      throws IOException, InterruptedException {
    Map<String, Value> values = new LinkedHashMap<>();
    for (String name : names) {
      CapturedOutput printed = new CapturedOutput();
      List<String> command =
          List.of("/bin/sh", "-c", "od -An -v -tx1 <\"$0\" && rm \"$0\"", folder + "/" + name);
      if (workspace.run(ProcessJob.of(command), printed).status() == 0) {
        values.put(
            name,
            Value.of(Utf8.decode(HexFormat.of().parseHex(printed.out().replaceAll("\\s", "")))));
      }
    }
    return new Value.Dict(values);
  }
}
