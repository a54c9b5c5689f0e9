package dev.orrery.plugins.fabric;

import dev.orrery.api.LogLevel;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.HostAddresses;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.plugins.process.InputVariables;
import dev.orrery.plugins.process.ProcessJob;
import dev.orrery.plugins.process.Workspace;
import dev.orrery.plugins.ssh.LoginOptions;
import dev.orrery.plugins.ssh.RemoteHost;
import dev.orrery.plugins.ssh.RemoteHosts;
import dev.orrery.plugins.ssh.RemoteLocation;
import dev.orrery.plugins.text.Utf8;
import dev.orrery.spi.plugin.Invocation;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The input {@code fabric_env}. */
record FabricEnv(InputMap settings) {
  /** Those that are read, and then those that ask for what is always so. */
  private static final Set<String> KNOWN =
      Set.of(
          "host",
          "host_string",
          "port",
          "user",
          "key",
          "key_filename",
          "password",
          "passphrase",
          "connect_kwargs",
          "gateway",
          "timeout",
          "connect_timeout",
          "connection_attempts",
          "command_timeout",
          "shell",
          "shell_env",
          "sudo_password",
          "sudo_user",
          "warn_only",
          "abort_on_prompts",
          "linewise",
          "no_agent",
          "no_keys");

  private static final Set<String> KNOWN_KWARGS =
      Set.of("pkey", "key_filename", "password", "passphrase");

  static FabricEnv of(Invocation invocation) {
    FabricEnv env = new FabricEnv(InputMap.inputsOf(invocation).map("fabric_env"));
    warnOfOthers(env.settings(), KNOWN, invocation);
    warnOfOthers(env.kwargs(), KNOWN_KWARGS, invocation);
    return env;
  }

  private static void warnOfOthers(InputMap settings, Set<String> known, Invocation invocation) {
    settings.values().entries().keySet().stream()
        .filter(name -> settings.isOn(name) && !known.contains(name))
        .map(name -> settings.place() + name + " is not supported, and has no effect")
        .forEach(warning -> invocation.log(LogLevel.WARNING, warning));
  }

  private InputMap kwargs() {
    return settings.map("connect_kwargs");
  }

  String address(Invocation invocation) {
    return settings
        .text("host")
        .or(() -> settings.text("host_string"))
        .or(
            () ->
                invocation.subject().runner().host().flatMap(HostAddresses::of).map(Value::display))
        .orElseThrow(
            () ->
                settings.wrong(
                    "host", "needs a value, since the instance is in no host with an 'ip'"));
  }

  RemoteHost host(RemoteHosts hosts, Invocation invocation) {
    LoginOptions access =
        LoginOptions.in(settings, "key", "port")
            .or(LoginOptions.in(kwargs(), "pkey", "port"))
            .or(LoginOptions.in(withOneKeyFile(settings), "key_filename", "port"))
            .or(LoginOptions.in(withOneKeyFile(kwargs()), "key_filename", "port"))
            .through(settings.text("gateway"));
    return hosts
        .at(address(invocation), access, invocation)
        .limitedTo(
            settings.seconds("connect_timeout").or(() -> settings.seconds("timeout")),
            settings.count("connection_attempts"));
  }

  /** Fabric takes a list too. */
  private static InputMap withOneKeyFile(InputMap given) {
    if (!(given.get("key_filename").orElse(Value.none()) instanceof Value.Items files)) {
      return given;
    } else if (files.values().size() > 1) {
      throw given.wrong("key_filename", "must name one file");
    }
    return given.holding(given.values().with("key_filename", files.values().get(0)));
  }

  RemoteLocation location(
      RemoteHost host, boolean sudo, Optional<String> base, Optional<String> startIn) {
    RemoteLocation.Sudo as =
        new RemoteLocation.Sudo(
            settings.text("sudo_user").orElse("root"),
            settings.text("sudo_password").or(host.login()::password));
    return new RemoteLocation(
        base,
        startIn,
        Optional.of(as).filter(any -> sudo),
        settings.seconds("command_timeout").filter(limit -> !limit.isZero()));
  }

  RemoteLocation location(RemoteHost host, boolean sudo) {
    return location(host, sudo, Optional.empty(), Optional.empty());
  }

  Value.Dict variables() {
    return settings.map("shell_env").values();
  }

  /** A job that has the user's shell read a command from a file, where no other user sees it. */
  ProcessJob job(Workspace workspace, String command, Invocation invocation)
      throws IOException, InterruptedException {
    String file = ProcessJob.quote(workspace.write("command", Utf8.encode(command + "\n")));
    String line =
        settings
            .text("shell")
            .map(shell -> shell + " " + ProcessJob.quote(". " + file))
            .orElse("\"${SHELL:-/bin/sh}\" " + file);
    return ProcessJob.of(List.of("/bin/sh", "-c", "exec " + line))
        .with(InputVariables.of(variables(), invocation));
  }
}
