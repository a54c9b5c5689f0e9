package dev.orrery.app.cli.session;

import dev.orrery.api.Arguments;
import dev.orrery.dsl.api.Compilation;
import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Diagnostics;
import dev.orrery.dsl.api.WrittenValue;
import dev.orrery.dsl.api.value.CredentialPatterns;
import dev.orrery.dsl.api.value.Value;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What {@code -i} or {@code -p} was given, in any of the forms that {@code cfy} takes. */
public record InputAssignments(List<String> given) {
  private static final Pattern CREDENTIAL_NAME =
      Pattern.compile("(?i)pass|pwd|secret|token|credential|key|auth|private");
  private static final Pattern CREDENTIAL_VALUE =
      Pattern.compile(
          "(?i)://[^/\\s]*:[^/\\s]*@|PRIVATE KEY|(pass|pwd|secret|token)\\w*\\W?\\s*[=:]");

  private static final Pattern YAML_KEY = Pattern.compile(":(\\s|$)");

  /** The help of both options. */
  public static final String HELP =
      "key=value, 'a=1;b=2', YAML or JSON text, or a file, folder or wildcard of such files."
          + " May be repeated.";

  private enum Form {
    FILES,
    PAIRS,
    DOCUMENT,
    UNKNOWN
  }

  private static Form formOf(String word) {
    if (word.stripLeading().startsWith("{")) {
      return Form.DOCUMENT;
    } else if (InputFiles.exist(word)) {
      return Form.FILES;
    } else if (KeyValuePairs.areIn(word)) {
      return Form.PAIRS;
    } else if (YAML_KEY.matcher(word).find()) {
      return Form.DOCUMENT;
    }
    return InputFiles.isWildcard(word) ? Form.FILES : Form.UNKNOWN;
  }

  /** Reads them all. Of two values for one name, the later wins. */
  public Arguments read(CliSession session) {
    Arguments arguments = Arguments.none();
    for (String each : given) {
      arguments =
          switch (formOf(each)) {
            case PAIRS -> withPairs(arguments, each, session);
            case FILES -> withFiles(arguments, each, session);
            case DOCUMENT ->
                withDocument(arguments, WrittenValue.parse(each, "<inline>"), "the text", session);
            case UNKNOWN ->
                throw CommandFailure.because(
                    "'" + each + "' is not a file, a folder, key=value, or YAML or JSON text");
          };
    }
    return arguments;
  }

  private static Arguments withPairs(Arguments earlier, String word, CliSession session) {
    Arguments arguments = earlier;
    for (KeyValuePairs.Pair pair : KeyValuePairs.read(word)) {
      if (pair.isAmbiguous()) {
        session
            .terminal()
            .note("warning: ';' is taken as part of the value of '" + pair.name() + "'");
      }
      arguments = arguments.withText(pair.name(), pair.text());
    }
    return arguments;
  }

  private static Arguments withFiles(Arguments earlier, String word, CliSession session) {
    Arguments arguments = earlier;
    for (Path file : InputFiles.namedBy(word)) {
      session.noteInputsFile(file);
      arguments = withDocument(arguments, WrittenValue.read(file), "'" + file + "'", session);
    }
    return arguments;
  }

  private static Arguments withDocument(
      Arguments earlier, Compilation<WrittenValue> read, String origin, CliSession session) {
    List<Diagnostic> said =
        read.diagnostics().all().stream().map(InputAssignments::qualified).toList();
    WrittenValue written = session.require(new Compilation<>(read.result(), new Diagnostics(said)));
    if (written.value() instanceof Value.Null) {
      return earlier;
    }
    if (written.value() instanceof Value.Dict) {
      return earlier.withWritten(written);
    }
    throw CommandFailure.because(
        origin + " must map names to values, but holds a value of type " + written.value().kind());
  }

  /** The types are not known yet, and a string will keep its text. */
  private static Diagnostic qualified(Diagnostic said) {
    return said.name().equals("surprising-number")
        ? new Diagnostic(
            said.name(),
            said.severity(),
            said.code(),
            "unless this is declared as a string, " + said.message(),
            said.span(),
            said.hint())
        : said;
  }

  /** A word of the command line, with dots for any value that looks like a credential. */
  public String mask(String word, Set<String> hiddenNames) {
    for (String each : given) {
      // An option and its value may be one word.
      if (word.equals(each) || (word.startsWith("-") && word.endsWith(each))) {
        String shown = masked(each, hiddenNames);
        if (!shown.equals(each)) {
          return word.substring(0, word.length() - each.length()) + shown;
        }
      }
    }
    return word;
  }

  private static String masked(String word, Set<String> hiddenNames) {
    return switch (formOf(word)) {
      case FILES, UNKNOWN -> word;
      case DOCUMENT ->
          looksSensitive(word, word) || hiddenNames.stream().anyMatch(word::contains)
              ? "{...}"
              : word;
      case PAIRS ->
          KeyValuePairs.split(word).stream()
              .map(pair -> maskedPair(pair, hiddenNames))
              .collect(Collectors.joining(";"));
    };
  }

  private static String maskedPair(String pair, Set<String> hiddenNames) {
    String name = pair.substring(0, pair.indexOf('='));
    // A map or a connection string may name a credential at any depth.
    return looksSensitive(pair.contains("{") || pair.contains(";") ? pair : name, pair)
            || hiddenNames.contains(name.strip())
        ? name + "=..."
        : pair;
  }

  /**
   * Wider than {@link CredentialPatterns} alone, since a value masked in vain costs only typing.
   */
  private static boolean looksSensitive(String names, String whole) {
    return CREDENTIAL_NAME.matcher(names).find()
        || CREDENTIAL_VALUE.matcher(whole).find()
        || CredentialPatterns.isName(names)
        || !CredentialPatterns.partsOf(whole).isEmpty();
  }
}
