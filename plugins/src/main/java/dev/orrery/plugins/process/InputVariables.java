package dev.orrery.plugins.process;

import dev.orrery.api.LogLevel;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.text.PythonText;
import dev.orrery.plugins.text.Utf8;
import dev.orrery.spi.plugin.Invocation;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Turns inputs into environment variables. */
public final class InputVariables {
  private static final Pattern NAME = Pattern.compile("[A-Za-z_]\\w*");

  // Linux starts no program with a longer NAME=VALUE.
  private static final int LONGEST = 128 * 1024 - 1;

  /** Bash or sh gives these a value of its own, whatever its environment says. */
  private static final Pattern RESERVED =
      Pattern.compile(
          "_|BASH|BASHOPTS|BASHPID|COMP_WORDBREAKS|DIRSTACK|EPOCHREALTIME|EPOCHSECONDS|FUNCNAME"
              + "|HISTCMD|IFS|LINENO|OLDPWD|OPTERR|OPTIND|PIPESTATUS|PPID|PS[124]|PWD|S?RANDOM"
              + "|SECONDS|SHELLOPTS|SHLVL|orrery_\\w*|BASH_(ALIASES|ARGC|ARGV0?|CMDS|COMMAND"
              + "|EXECUTION_STRING|LINENO|MONOSECONDS|SOURCE|SUBSHELL|VERSINFO|VERSION)");

  private InputVariables() {}

  public static Map<String, String> of(Value.Dict values, Invocation invocation) {
    Map<String, String> variables = new LinkedHashMap<>();
    values
        .entries()
        .forEach(
            (name, value) -> {
              if (RESERVED.matcher(name).matches()) {
                throw new BadInput(
                    "a script cannot get '%s': the shell keeps that name for itself; rename it"
                        .formatted(name));
              } else if (ProcessJob.INHERITED_ONLY.contains(name)
                  && !invocation.marked(value).equals(value)) {
                throw new BadInput(
                    "a script cannot get a sensitive value as '%s'; rename it".formatted(name));
              } else if (NAME.matcher(name).matches()) {
                variables.put(name, checked(name, textOf(value)));
              } else {
                invocation.log(
                    LogLevel.WARNING,
                    "the script does not get '%s': a shell has no such variable name"
                        .formatted(name));
              }
            });
    return variables;
  }

  private static String textOf(Value value) {
    boolean json =
        value instanceof Value.Dict || value instanceof Value.Items || value instanceof Value.Bool;
    return json ? PythonText.json(value) : PythonText.str(value);
  }

  private static String checked(String name, String text) {
    if (text.indexOf('\0') >= 0) {
      throw new BadInput("'%s' holds a NUL, which no environment variable can".formatted(name));
    } else if (Utf8.encode(name + "=" + text).length > LONGEST) {
      throw new BadInput(
          "'%s' is over the 128 KiB that an environment variable can hold; read it with ctx"
              .formatted(name));
    }
    return text;
  }
}
