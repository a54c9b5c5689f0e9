package dev.orrery.plugins.script;

import dev.orrery.api.LogLevel;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.plugins.text.PythonText;
import dev.orrery.spi.plugin.Invocation;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The {@code process} input. */
public record ProcessOptions(
    Value.Dict env,
    Optional<String> cwd,
    List<String> args,
    Optional<String> commandPrefix,
    Optional<Boolean> evalPython,
    Set<LogLevel> muted,
    boolean stderrToStdout,
    boolean hasCtx) {

  private static final List<String> NAMES =
      List.of(
          "env",
          "cwd",
          "args",
          "command_prefix",
          "eval_python",
          "log_stdout",
          "log_stderr",
          "stderr_to_stdout",
          "ctx_proxy_type");

  // Cloudify's transports, for all of which there is one here.
  private static final List<String> PROXY_TYPES = List.of("auto", "unix", "tcp", "http", "none");

  /** Warnings go to the invocation's log. */
  public static ProcessOptions of(Value.Dict inputs, Invocation invocation) {
    InputMap process = new InputMap("", inputs).map("process");
    for (String name : process.values().entries().keySet()) {
      if (!NAMES.contains(name)) {
        invocation.log(
            LogLevel.WARNING,
            "'process' has no option '%s'; it has %s".formatted(name, String.join(", ", NAMES)));
      }
    }
    String proxyType = process.string("ctx_proxy_type").orElse("auto");
    if (!PROXY_TYPES.contains(proxyType)) {
      throw process.wrong(
          "ctx_proxy_type", "must be one of %s, not '%s'".formatted(PROXY_TYPES, proxyType));
    }
    Set<LogLevel> muted = EnumSet.noneOf(LogLevel.class);
    process.flag("log_stdout").filter(on -> !on).ifPresent(off -> muted.add(LogLevel.INFO));
    process.flag("log_stderr").filter(on -> !on).ifPresent(off -> muted.add(LogLevel.WARNING));
    return new ProcessOptions(
        process.map("env").values(),
        process.string("cwd"),
        process.list("args").stream().map(PythonText::str).toList(),
        process.string("command_prefix"),
        process.flag("eval_python"),
        muted,
        process.flag("stderr_to_stdout").orElse(false),
        !proxyType.equals("none"));
  }
}
