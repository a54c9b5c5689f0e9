package dev.orrery.app.cli;

import dev.orrery.app.cli.session.Action;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.app.cli.session.GlobalOptions;
import dev.orrery.app.cli.session.Session;
import dev.orrery.app.cli.session.Surroundings;
import dev.orrery.app.console.Console;
import java.util.List;
import java.util.Objects;
import java.util.function.IntSupplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import picocli.CommandLine;

/** Reads a command line, runs the command and gives the exit status. */
public final class Cli {
  private Cli() {}

  public static int run(Surroundings surroundings) {
    GlobalOptions options = new GlobalOptions();
    try {
      return explaining(options, surroundings, () -> dispatch(options, surroundings));
    } finally {
      surroundings.interruption().release();
    }
  }

  /** The exit status of the work, once whatever ended it has been told. */
  private static int explaining(
      GlobalOptions options, Surroundings surroundings, IntSupplier work) {
    Console console = surroundings.console();
    try {
      int status = work.getAsInt();
      return console.flush() || status != 0 ? status : CommandFailure.FAILED;
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
      CommandFailure failure = Explanations.of(e, surroundings.command());
      if (options.debug()) {
        console.note(ExceptionUtils.getStackTrace(e).stripTrailing());
      }
      console.note(failure.text());
      return failure.status();
    }
  }

  private static int dispatch(GlobalOptions options, Surroundings surroundings) {
    List<String> arguments = surroundings.arguments();
    List<CommandLine> path =
        Commands.parser(options, arguments)
            .parseArgs(arguments.toArray(String[]::new))
            .asCommandLineList();
    CommandLine last = path.get(path.size() - 1);
    if (path.stream().anyMatch(CommandLine::isUsageHelpRequested)) {
      surroundings.console().result(usage(last));
    } else if (path.get(0).isVersionHelpRequested()) {
      String version = Cli.class.getPackage().getImplementationVersion();
      surroundings.console().result("Orrery " + Objects.toString(version, "(not packaged)"));
    } else if (last.getCommandSpec().userObject() instanceof Action action) {
      try (Session session = new Session(options, surroundings)) {
        int status =
            explaining(
                options,
                surroundings,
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
