package dev.orrery.app.cli.options;

import dev.orrery.app.cli.session.InputAssignments;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The option {@code -p}. */
public final class ParametersOption {
  @Option(
      names = {"-p", "--parameters"},
      paramLabel = "PARAMETERS",
      description = InputAssignments.HELP)
  public List<String> given = new ArrayList<>();

  public InputAssignments assignments() {
    return new InputAssignments(given);
  }
}
