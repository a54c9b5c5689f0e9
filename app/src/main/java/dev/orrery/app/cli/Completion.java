package dev.orrery.app.cli;

import dev.orrery.app.cli.session.Action;
import dev.orrery.app.cli.session.GlobalOptions;
import dev.orrery.app.cli.session.Session;
import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(name = "completion", description = "Print a completion script for bash and zsh.")
final class Completion implements Action {
  @Override
  public void run(Session session) {
    session
        .console()
        .result(AutoComplete.bash("orrery", Commands.parser(new GlobalOptions(), List.of())));
  }
}
