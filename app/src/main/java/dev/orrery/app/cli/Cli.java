package dev.orrery.app.cli;

import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.app.cli.session.GlobalOptions;
import dev.orrery.app.cli.session.ProcessContext;
import dev.orrery.app.terminal.Terminal;
import java.util.List;
import java.util.Objects;
import java.util.function.IntSupplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import picocli.CommandLine;

/** Reads a command line, runs the command and gives the exit status. */
public final class Cli {
  private Cli() {}

  public static int run(ProcessContext process) {
    GlobalOptions options = new GlobalOptions();
    try {
      return explaining(options, process, () -> dispatch(options, process));
    } finally {
      process.interruption().release();
    }
  }

  /** The exit status of the work, once whatever ended it has been told. */
  private static int explaining(GlobalOptions options, ProcessContext process, IntSupplier work) {
    Terminal terminal = process.terminal();
    try {
      int status = work.getAsInt();
      return terminal.flush() || status != 0 ? status : CommandFailure.FAILED;
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
      CommandFailure failure = ErrorMessages.of(e, process.command());
      if (options.debug()) {
        terminal.note(ExceptionUtils.getStackTrace(e).stripTrailing());
      }
      terminal.note(failure.text());
      return failure.status();
    }
  }

  private static int dispatch(GlobalOptions options, ProcessContext process) {
    List<String> arguments = process.arguments();
    List<CommandLine> path =
        RootCommands.parser(options, arguments)
            .parseArgs(arguments.toArray(String[]::new))
            .asCommandLineList();
    CommandLine last = path.get(path.size() - 1);
    if (path.stream().anyMatch(CommandLine::isUsageHelpRequested)) {
      process.terminal().result(usage(last));
    } else if (path.get(0).isVersionHelpRequested()) {
      String version = Cli.class.getPackage().getImplementationVersion();
      process.terminal().result("Orrery " + Objects.toString(version, "(not packaged)"));
    } else if (last.getCommandSpec().userObject() instanceof CliCommand action) {
      try (CliSession session = new CliSession(options, process)) {
        int status =
            explaining(
                options,
                process,
                () -> {
                  action.run(session);
                  return 0;
                });
        session.finish(status == 0);
        return status;
      }
    } else {
      throw new CommandFailure(CommandFailure.WRONG_USAGE, usage(last));
    }
    return 0;
  }

  private static String usage(CommandLine command) {
    return command.getUsageMessage(CommandLine.Help.Ansi.OFF).stripTrailing();
  }
}
