package dev.orrery.app.cli;

import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.GlobalOptions;
import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(name = "completion", description = "Print a completion script for bash and zsh.")
final class ShellCompletion implements CliCommand {
  @Override
  public void run(CliSession session) {
    session
        .terminal()
        .result(AutoComplete.bash("orrery", RootCommands.parser(new GlobalOptions(), List.of())));
  }
}
