package dev.orrery.plugins.fabric;

import dev.orrery.api.LogLevel;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.ctx.CtxArguments;
import dev.orrery.plugins.ctx.CtxObject;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.plugins.machine.AttemptProcesses;
import dev.orrery.plugins.machine.Machines;
import dev.orrery.plugins.process.CapturedOutput;
import dev.orrery.plugins.process.JobExit;
import dev.orrery.plugins.process.ProcessJob;
import dev.orrery.plugins.process.Workspace;
import dev.orrery.plugins.python.PythonRuntime;
import dev.orrery.plugins.python.VirtualEnvironments;
import dev.orrery.plugins.script.ScriptFile;
import dev.orrery.plugins.ssh.HostUnreachable;
import dev.orrery.plugins.ssh.RemoteHost;
import dev.orrery.plugins.ssh.RemoteWorkspace;
import dev.orrery.plugins.ssh.SshLogin;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.PluginCode;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** One run of a Python task, on this machine. It reaches its host by calls that come back here. */
final class FabricTask {
  private final Invocation invocation;
  private final FabricEnv env;
  private final Machines machines;

  /** What has kept the latest call from its host, which says more than the task's own error. */
  private Optional<Outcome> obstacle = Optional.empty();

  /** One call's work. */
  private interface TaskRequest {
    Value run(RemoteWorkspace workspace, FabricEnv env, RemoteHost host)
        throws IOException, InterruptedException;
  }

  FabricTask(Invocation invocation, FabricEnv env, Machines machines) {
    this.invocation = invocation;
    this.env = env;
    this.machines = machines;
  }

  Outcome run(VirtualEnvironments environments) throws IOException, InterruptedException {
    InputMap inputs = InputMap.inputsOf(invocation);
    boolean inFile = invocation.task().endsWith(".run_task");
    String function = inputs.required(inFile ? "task_name" : "task_mapping");
    Optional<ScriptFile> file =
        inFile
            ? Optional.of(
                ScriptFile.at(inputs.required("tasks_file"), machines.resources(), invocation))
            : Optional.empty();
    Map<String, CtxObject.Action> actions =
        Map.of(
            "fabric_env",
            call -> settled(),
            "fabric_run",
            this::command,
            "fabric_put",
            this::put,
            "fabric_get",
            this::get,
            "fabric_login",
            this::login);
    return machines.here(
        invocation,
        here -> {
          String interpreter =
              inFile ? here.python() : interpreterFor(function, environments, here);
          String path = file.isEmpty() ? "" : file.get().writeTo(here);
          AttemptProcesses attempt =
              new AttemptProcesses(
                  invocation, here, machines.resources(), FabricPlugin.muted(inputs), actions);
          List<String> command =
              PythonRuntime.command(here, interpreter, "run_fabric.py", function, path);
          Outcome outcome = attempt.runInterpreter(command, "the task");
          return outcome instanceof Outcome.Done ? outcome : obstacle.orElse(outcome);
        });
  }

  /** A module of one of the blueprint's Python plugins runs in that plugin's environment. */
  private String interpreterFor(String function, VirtualEnvironments environments, Workspace here)
      throws IOException, InterruptedException {
    String top = StringUtils.substringBefore(function, '.');
    // Only a plugin that may have it is built to find out.
    Pattern module = Pattern.compile("(.*/)?" + Pattern.quote(top) + "(/.*)?\\.py|wheels/.*\\.whl");
    for (String plugin : invocation.declaredPlugins().keySet()) {
      Optional<PluginCode> code = invocation.codeOf(plugin);
      if (code.isPresent()
          && code.get().files().keySet().stream().anyMatch(module.asMatchPredicate())) {
        VirtualEnvironments.Built environment = environments.of(invocation, plugin, here);
        if (environment.hasModule(top)) {
          return environment.interpreter();
        }
      }
    }
    return here.python();
  }

  /** {@code fabric_env}, with the host and user that it comes to. */
  private Value settled() {
    SshLogin login = env.host(machines.hosts(), invocation).login();
    return env.settings()
        .values()
        .without("host")
        .with("user", Value.of(login.user()))
        .with("host_string", Value.of(env.address(invocation)));
  }

  /** The task may have changed its {@code env}, so each call brings it along. */
  private Value onHost(CtxArguments call, TaskRequest request)
      throws IOException, InterruptedException {
    FabricEnv now = new FabricEnv(new InputMap("env.", call.dict("env")));
    RemoteHost host = now.host(machines.hosts(), invocation);
    obstacle = Optional.empty();
    try (RemoteWorkspace workspace = host.workspace(now.location(host, call.flag("sudo")))) {

      return request.run(workspace, now, host);
    } catch (IOException e) {
      obstacle =
          Optional.of(
              e instanceof HostUnreachable away ? host.outcomeOf(away) : Machines.failure(e));
      throw e;
    }
  }

  private Value command(CtxArguments call) throws IOException, InterruptedException {
    boolean quiet =
        call.flag("quiet") || !FabricPlugin.muted(InputMap.inputsOf(invocation)).isEmpty();
    return onHost(
        call,
        (workspace, now, host) -> {
          CapturedOutput printed =
              new CapturedOutput(
                  quiet
                      ? line -> {}
                      : line -> invocation.log(LogLevel.INFO, StringUtils.abbreviate(line, 8192)));
          ProcessJob job =
              now.job(workspace, call.text("command"), invocation)
                  .joiningOutput(call.flag("combine_stderr"));
          invocation.confirmTurn();
          return result(workspace.run(job, printed), printed);
        });
  }

  private Value put(CtxArguments call) throws IOException, InterruptedException {
    byte[] content = Base64.getDecoder().decode(call.text("content"));
    return onHost(
        call,
        (workspace, now, host) ->
            shell(
                workspace,
                """
                to=$2; [ ! -d "$to" ] || to=${to%/}/$3
                cat "$1" >"$to" && { [ -z "$4" ] || chmod "$4" "$to"; } && printf %s "$to"
                """,
                workspace.write("upload", content),
                call.text("target"),
                call.text("name"),
                call.optionalText("mode").orElse("")));
  }

  private Value get(CtxArguments call) throws IOException, InterruptedException {
    return onHost(
        call,
        (workspace, now, host) -> shell(workspace, "od -An -v -tx1 <\"$1\"", call.text("source")));
  }

  private static Value shell(Workspace workspace, String script, String... arguments)
      throws IOException, InterruptedException {
    CapturedOutput printed = new CapturedOutput();
    List<String> words =
        Stream.concat(Stream.of("/bin/sh", "-c", script, "sh"), Stream.of(arguments)).toList();
    return result(workspace.run(ProcessJob.of(words), printed), printed);
  }

  private static Value result(JobExit exit, CapturedOutput printed) throws IOException {
    return Value.Dict.EMPTY
        .with("status", Value.of(exit.status()))
        .with("stdout", Value.of(printed.out()))
        .with("stderr", Value.of(printed.err()));
  }

  /** For the fabric package's own connection, which is to accept only the keys checked here. */
  private Value login(CtxArguments call) throws IOException, InterruptedException {
    return onHost(call, (workspace, now, host) -> describe(host.login(), workspace.hostKeys()));
  }

  private static Value describe(SshLogin login, List<String> hostKeys) {
    Function<Optional<String>, Value> text = given -> given.map(Value::of).orElse(Value.none());
    return Value.Dict.EMPTY
        .with("host", Value.of(login.host()))
        .with("port", Value.of(login.port()))
        .with("user", Value.of(login.user()))
        .with("known_as", Value.of(login.place() + " " + hostKeys.get(0)))
        .with("key", text.apply(login.key()))
        .with("passphrase", text.apply(login.passphrase()))
        .with("password", text.apply(login.password()))
        .with(
            "jump",
            login
                .jump()
                .map(jump -> describe(jump, hostKeys.subList(1, hostKeys.size())))
                .orElse(Value.none()));
  }
}
