package dev.orrery.app.cli.execution;

import dev.orrery.app.cli.session.Assignments;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The option {@code -p}. */
public final class ParametersOption {
  @Option(
      names = {"-p", "--parameters"},
      paramLabel = "PARAMETERS",
      description = Assignments.HELP)
  List<String> given = new ArrayList<>();

  public Assignments assignments() {
    return new Assignments(given);
  }
}
