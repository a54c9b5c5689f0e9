package dev.orrery.app.cli;

import dev.orrery.app.cli.session.Action;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.app.cli.session.GlobalOptions;
import dev.orrery.app.cli.session.Session;
import dev.orrery.app.cli.session.Surroundings;
import dev.orrery.app.console.Console;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;

/** Reads a command line, runs the command and gives the exit status. */
public final class Cli {
  private Cli() {}

  public static int run(Surroundings surroundings) {
    Console console = surroundings.console();
    GlobalOptions options = new GlobalOptions();
    try {
      dispatch(options, surroundings);
      return console.flush() ? 0 : CommandFailure.FAILED;
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
      CommandFailure failure = Explanations.of(e, surroundings.command());
      if (options.debug()) {
        StringWriter trace = new StringWriter();
        e.printStackTrace(new PrintWriter(trace));
        console.note(trace.toString().stripTrailing());
      }
      console.note(failure.text());
      return failure.status();
    } finally {
      surroundings.interruption().release();
    }
  }

  private static void dispatch(GlobalOptions options, Surroundings surroundings) {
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
        action.run(session);
        session.finishEffects();
      }
    } else {
      throw new CommandFailure(CommandFailure.WRONG_USAGE, usage(last));
    }
  }

  private static String usage(CommandLine command) {
    return command.getUsageMessage(CommandLine.Help.Ansi.OFF).stripTrailing();
  }
}
