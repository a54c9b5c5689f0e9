package dev.orrery.app.cli.session;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes commands that the user can paste into a shell. */
public final class SuggestedCommands {
  private static final Pattern PLAIN_WORD = Pattern.compile("[\\p{L}\\p{N}_@%+=:,./-]+");

  private final GlobalOptions options;
  private final ProcessContext process;

  SuggestedCommands(GlobalOptions options, ProcessContext process) {
    this.options = options;
    this.process = process;
  }

  /** Another command, on the same data and settings. */
  public String command(String... words) {
    List<String> arguments = new ArrayList<>();
    options.data.ifPresent(folder -> arguments.addAll(List.of("--data", folder.toString())));
    options.server.ifPresent(url -> arguments.addAll(List.of("--server", url)));
    options.config.ifPresent(file -> arguments.addAll(List.of("--config", file.toString())));
    arguments.addAll(List.of(words));
    return line(arguments.stream());
  }

  /** The running command again, with each argument passed through {@code mask}. */
  public String sameCommand(UnaryOperator<String> mask) {
    return line(process.arguments().stream().map(mask));
  }

  private String line(Stream<String> arguments) {
    return Stream.concat(Stream.of(process.command()), arguments)
        .map(SuggestedCommands::quoted)
        .collect(Collectors.joining(" "));
  }

  private static String quoted(String word) {
    return PLAIN_WORD.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
