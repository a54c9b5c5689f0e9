package dev.orrery.app.cli.session;

import dev.orrery.api.Arguments;
import dev.orrery.dsl.api.Compilation;
import dev.orrery.dsl.api.Values;
import dev.orrery.dsl.api.value.Value;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** What {@code -i} or {@code -p} was given: {@code key=value}, files and inline JSON objects. */
public record Assignments(List<String> given) {
  private static final Pattern CREDENTIAL_NAME =
      Pattern.compile("(?i)pass|pwd|secret|token|credential|key|auth|private");
  private static final Pattern CREDENTIAL_VALUE =
      Pattern.compile(
          "(?i)://[^/\\s]*:[^/\\s]*@|PRIVATE KEY|(pass|pwd|secret|token)\\w*\\W?\\s*[=:]");

  /** Reads them all. Of two values for one name, the later wins. */
  public Arguments read(Session session) {
    Arguments arguments = Arguments.none();
    for (String each : given) {
      int equals = each.indexOf('=');
      if (isInline(each)) {
        arguments = arguments.withAll(map(session, Values.parse(each, "<inline>"), "the object"));
      } else if (isFile(each)) {
        arguments = arguments.withAll(map(session, Values.read(Path.of(each)), "'" + each + "'"));
      } else if (equals > 0) {
        arguments = arguments.withText(each.substring(0, equals), each.substring(equals + 1));
      } else {
        throw CommandFailure.because(
            "'" + each + "' is not a file, key=value or an inline JSON object");
      }
    }
    return arguments;
  }

  /** A word of the command line, with dots for any value that looks like a credential. */
  public String mask(String word, Set<String> hiddenNames) {
    for (String each : given) {
      // An option and its value may be one word.
      boolean holdsIt = word.equals(each) || (word.startsWith("-") && word.endsWith(each));
      if (holdsIt && !isFile(each) && isSensitive(each, hiddenNames)) {
        String shown = isInline(each) ? "{...}" : nameIn(each) + "=...";
        return word.substring(0, word.length() - each.length()) + shown;
      }
    }
    return word;
  }

  private static boolean isSensitive(String assignment, Set<String> hiddenNames) {
    // A map may name a credential at any depth.
    String names = assignment.contains("{") ? assignment : nameIn(assignment);
    return CREDENTIAL_NAME.matcher(names).find()
        || CREDENTIAL_VALUE.matcher(assignment).find()
        || hiddenNames.stream()
            .anyMatch(isInline(assignment) ? assignment::contains : nameIn(assignment)::equals);
  }

  private static String nameIn(String assignment) {
    return assignment.substring(0, Math.max(0, assignment.indexOf('=')));
  }

  private static boolean isInline(String assignment) {
    return assignment.stripLeading().startsWith("{");
  }

  /** Pipes count, so that {@code -i <(command)} works. */
  private static boolean isFile(String assignment) {
    File file = new File(assignment);
    return file.exists() && !file.isDirectory();
  }

  private static Value.Dict map(Session session, Compilation<Value> read, String origin) {
    Value value = session.require(read);
    if (value instanceof Value.Dict dict) {
      return dict;
    }
    if (value instanceof Value.Null) {
      return Value.Dict.EMPTY;
    }
    throw CommandFailure.because(
        origin + " must map names to values, but holds a value of type " + value.kind());
  }
}
