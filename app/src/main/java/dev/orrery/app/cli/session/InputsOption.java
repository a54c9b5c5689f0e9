package dev.orrery.app.cli.session;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The option {@code -i}. */
public final class InputsOption {
  @Option(
      names = {"-i", "--inputs"},
      paramLabel = "INPUTS",
      description = Assignments.HELP)
  List<String> given = new ArrayList<>();

  public Assignments assignments() {
    return new Assignments(given);
  }
}
