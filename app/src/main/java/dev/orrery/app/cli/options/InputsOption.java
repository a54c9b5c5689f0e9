package dev.orrery.app.cli.options;

import dev.orrery.app.cli.session.InputAssignments;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The option {@code -i}. */
public final class InputsOption {
  @Option(
      names = {"-i", "--inputs"},
      paramLabel = "INPUTS",
      description = InputAssignments.HELP)
  List<String> given = new ArrayList<>();

  public InputAssignments assignments() {
    return new InputAssignments(given);
  }
}
