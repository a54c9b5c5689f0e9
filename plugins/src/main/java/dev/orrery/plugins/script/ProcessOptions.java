package dev.orrery.plugins.script;

import dev.orrery.api.LogLevel;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.text.PythonText;
import dev.orrery.spi.plugin.Invocation;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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
    Value.Dict process = dict(inputs, "process");
    for (String name : process.entries().keySet()) {
      if (!NAMES.contains(name)) {
        invocation.log(
            LogLevel.WARNING,
            "'process' has no option '%s'; it has %s".formatted(name, String.join(", ", NAMES)));
      }
    }
    String proxyType = text(process, "ctx_proxy_type").orElse("auto");
    if (!PROXY_TYPES.contains(proxyType)) {
      throw new BadInput(
          "'ctx_proxy_type' must be one of %s, not '%s'".formatted(PROXY_TYPES, proxyType));
    }
    return new ProcessOptions(
        dict(process, "env"),
        text(process, "cwd"),
        option(process, "args", Value.Items.class, "a list").stream()
            .flatMap(items -> items.values().stream().map(PythonText::str))
            .toList(),
        text(process, "command_prefix"),
        flag(process, "eval_python"),
        Stream.of(LogLevel.INFO, LogLevel.WARNING)
            .filter(
                level ->
                    !flag(process, level == LogLevel.INFO ? "log_stdout" : "log_stderr")
                        .orElse(true))
            .collect(Collectors.toSet()),
        flag(process, "stderr_to_stdout").orElse(false),
        !proxyType.equals("none"));
  }

  private static Value.Dict dict(Value.Dict from, String name) {
    return option(from, name, Value.Dict.class, "a dict").orElse(Value.Dict.EMPTY);
  }

  private static Optional<String> text(Value.Dict from, String name) {
    return option(from, name, Value.Text.class, "a string").map(Value.Text::value);
  }

  private static Optional<Boolean> flag(Value.Dict from, String name) {
    return option(from, name, Value.Bool.class, "true or false").map(Value.Bool::value);
  }

  /** Null and the empty string are how blueprints leave an option out. */
  private static <T extends Value> Optional<T> option(
      Value.Dict from, String name, Class<T> type, String expected) {
    Optional<Value> given =
        from.get(name).filter(value -> !value.equals(Value.none()) && !value.equals(Value.of("")));
    if (given.isPresent() && !type.isInstance(given.get())) {
      throw new BadInput(
          "'%s' must be %s, but its type is %s".formatted(name, expected, given.get().kind()));
    }
    return given.map(type::cast);
  }
}
