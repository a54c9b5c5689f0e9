package dev.orrery.plugins.fabric;

import dev.orrery.api.LogLevel;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.plugins.machine.AttemptProcesses;
import dev.orrery.plugins.machine.Machines;
import dev.orrery.plugins.python.VirtualEnvironments;
import dev.orrery.plugins.script.ProcessOptions;
import dev.orrery.plugins.script.ScriptAttempt;
import dev.orrery.plugins.ssh.RemoteHost;
import dev.orrery.plugins.text.PythonText;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Plugin;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs commands and scripts on a host, and Python tasks that do so. */
public record FabricPlugin(Machines machines, VirtualEnvironments environments) implements Plugin {
  private static final String MODULE = "fabric_plugin.tasks.";
  private static final List<String> TASKS =
      List.of("run_commands", "run_script", "run_task", "run_module_task");

  /** The inputs of {@code run_script} that are not for the script. */
  private static final List<String> OWN_INPUTS =
      List.of("fabric_env", "use_sudo", "hide_output", "non_recoverable_error_exit_codes");

  @Override
  public String name() {
    return "fabric";
  }

  @Override
  public Optional<String> refusal(String task) {
    return TASKS.stream().anyMatch(known -> task.equals(MODULE + known))
        ? Optional.empty()
        : Optional.of(
            "the fabric plugin has no task '%s', only %s"
                .formatted(task, String.join(", ", TASKS)));
  }

  @Override
  public Outcome run(Invocation invocation) throws InterruptedException {
    try {
      FabricEnv env = FabricEnv.of(invocation);
      RemoteHost host = env.host(machines.hosts(), invocation);
      return switch (invocation.task().substring(MODULE.length())) {
        case "run_commands" -> runCommands(invocation, env, host);
        case "run_script" -> runScript(invocation, env, host);
        default -> new FabricTask(invocation, env, machines).run(environments);
      };
    } catch (BadInput e) {
      return Outcome.aborted(String.valueOf(e.getMessage()));
    } catch (IOException e) {
      return Machines.failure(e);
    }
  }

  private Outcome runCommands(Invocation invocation, FabricEnv env, RemoteHost host)
      throws InterruptedException {
    InputMap inputs = InputMap.inputsOf(invocation);
    if (inputs.values().get("commands").isEmpty()) {
      throw inputs.wrong("commands", "needs a value");
    }
    List<Value> commands = inputs.list("commands");
    Set<LogLevel> muted = muted(inputs);
    return machines.on(
        host,
        env.location(host, inputs.isOn("use_sudo")),
        workspace -> {
          AttemptProcesses attempt =
              new AttemptProcesses(invocation, workspace, machines.resources(), muted, Map.of());
          for (Value command : commands) {
            String shown = hides(inputs, "running") ? "a command" : "'" + command.display() + "'";
            invocation.log(LogLevel.INFO, "running " + shown);
            Outcome outcome =
                attempt.run(
                    env.job(workspace, command.display(), invocation),
                    status -> failure(shown, status, env, inputs));
            if (!(outcome instanceof Outcome.Done)) {
              return outcome;
            }
          }
          return Outcome.done();
        });
  }

  private Outcome runScript(Invocation invocation, FabricEnv env, RemoteHost host)
      throws IOException, InterruptedException {
    InputMap inputs = InputMap.inputsOf(invocation);
    InputMap process = inputs.map("process");
    Value.Dict options = process.values().without("base_dir").without("ctx_server_port");
    for (LogLevel level : muted(inputs)) {
      options = options.with(level == LogLevel.INFO ? "log_stdout" : "log_stderr", Value.of(false));
    }
    ScriptAttempt attempt =
        ScriptAttempt.of(
            invocation,
            ProcessOptions.of(Value.Dict.EMPTY.with("process", options), invocation),
            machines.resources());
    Map<String, Value> variables =
        new LinkedHashMap<>(env.variables().withAll(invocation.inputs()).entries());
    variables.keySet().removeAll(OWN_INPUTS);
    // This plugin has always spelt them as Python does.
    variables.replaceAll(
        (name, value) -> value instanceof Value.Bool ? Value.of(PythonText.str(value)) : value);
    Optional<String> base = process.text("base_dir");
    return machines.on(
        host,
        env.location(
            host,
            inputs.isOn("use_sudo"),
            base,
            Optional.of(base.isPresent() ? "work" : "cloudify-ctx/work")),
        workspace ->
            attempt.run(
                workspace,
                new Value.Dict(variables),
                status -> failure("the script", status, env, inputs)));
  }

  private static Outcome failure(String what, int status, FabricEnv env, InputMap inputs) {
    String message = "%s exited with status %d".formatted(what, status);
    if (inputs.list("non_recoverable_error_exit_codes").stream()
        .anyMatch(code -> code.display().equals(Integer.toString(status)))) {
      return Outcome.aborted(message);
    }
    return env.settings().isOn("warn_only") ? Outcome.done() : Outcome.failed(message);
  }

  static Set<LogLevel> muted(InputMap inputs) {
    return Stream.of(LogLevel.INFO, LogLevel.WARNING)
        .filter(level -> hides(inputs, level == LogLevel.INFO ? "stdout" : "stderr"))
        .collect(Collectors.toSet());
  }

  /** {@code hide_output} is true, or names of Fabric's output levels and their groups. */
  private static boolean hides(InputMap inputs, String level) {
    Value given = inputs.get("hide_output").orElse(Value.none());
    Set<String> meaning =
        switch (level) {
          case "stdout" -> Set.of(level, "true", "everything", "commands", "output", "both", "out");
          case "stderr" -> Set.of(level, "true", "everything", "output", "both", "err");
          default -> Set.of(level, "true", "everything", "commands");
        };
    return (given instanceof Value.Items names ? names.values() : List.of(given))
        .stream().anyMatch(name -> meaning.contains(name.display().toLowerCase(Locale.ROOT)));
  }
}
