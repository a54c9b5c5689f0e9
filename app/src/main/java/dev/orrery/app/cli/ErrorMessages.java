package dev.orrery.app.cli;

import com.typesafe.config.ConfigException;
import dev.orrery.api.InvalidInput;
import dev.orrery.api.Refusal;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.dsl.api.bundle.BundleException;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Puts whatever ended a command into words. */
final class ErrorMessages {
  private ErrorMessages() {}

  static CommandFailure of(Throwable problem, String program) {
    if (problem instanceof CommandFailure failure) {
      return failure;
    }
    if (problem instanceof ParameterException usage) {
      return wrongUsage(usage, program);
    }
    if (problem instanceof InvalidInput invalid) {
      return CommandFailure.of(invalid.diagnostics());
    }
    if (problem instanceof Refusal
        || problem instanceof BundleException
        || problem instanceof ConfigException) {
      return CommandFailure.because(String.valueOf(problem.getMessage()));
    }
    if (problem instanceof OutOfMemoryError) {
      return CommandFailure.because("out of memory; allow more with, say, JAVA_OPTS=-Xmx4g");
    }
    return CommandFailure.because("unexpected " + problem + " (--debug shows where)");
  }

  private static CommandFailure wrongUsage(ParameterException problem, String program) {
    String command = problem.getCommandLine().getCommandSpec().qualifiedName();
    String message = String.valueOf(problem.getMessage());
    if (problem instanceof UnmatchedArgumentException unmatched
        && !unmatched.getUnmatched().isEmpty()) {
      message = unknown(unmatched);
    }
    String help = program + command.substring(command.indexOf("orrery") + "orrery".length());
    return CommandFailure.usage(message + "\nSee '" + help + " --help'.");
  }

  /** Names only the first word, and not past an equals sign: a value may be a password. */
  private static String unknown(UnmatchedArgumentException problem) {
    String word = problem.getUnmatched().get(0).replaceFirst("(?s)=.*", "");

    String close = problem.getSuggestions().stream().findFirst().orElse("");
    String kind = problem.getCommandLine().getSubcommands().isEmpty() ? "argument" : "command";
    return "unknown %s '%s'%s"
        .formatted(
            problem.isUnknownOption() ? "option" : kind,
            word,
            close.isEmpty() ? "" : "; did you mean '" + close + "'?");
  }
}
