package dev.orrery.plugins.template.builtin;

import dev.orrery.plugins.template.value.BoundedOutput;
import dev.orrery.plugins.template.value.PythonStrings;
import dev.orrery.plugins.template.value.TemplateException;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;

/** The methods of {@code str} that change its case, or ask what kind of characters it has. */
final class StringCase {
  private static final Pattern CASED_RUN =
      Pattern.compile("[\\p{IsLowercase}\\p{IsUppercase}\\p{IsTitlecase}]+");

  // Java lacks the tables that Python has for these characters.
  private static final Pattern UNKNOWN_AS_DIGIT = Pattern.compile("\\p{No}");
  private static final Pattern UNKNOWN_AS_NUMBER = Pattern.compile("\\p{IsIdeographic}");
  private static final Pattern UNKNOWN_FOLDING = Pattern.compile("[ı\\p{IsCherokee}]");

  private StringCase() {}

  static void addTo(FunctionTable<String> methods) {
    methods
        .add("upper", (text, args) -> upper(text))
        .add("lower", (text, args) -> lower(text))
        .add("casefold", refusing(UNKNOWN_FOLDING, "casefold", (text, args) -> fold(text)))
        .add("swapcase", (text, args) -> swap(text))
        .add("capitalize", (text, args) -> capitalize(text))
        .add("title", (text, args) -> title(text))
        .add("islower", (text, args) -> isAll(text, Character::isLowerCase))
        .add("isupper", (text, args) -> isAll(text, Character::isUpperCase))
        .add("istitle", (text, args) -> isAll(text, c -> true) && title(text).equals(text))
        .add("isascii", (text, args) -> text.chars().allMatch(c -> c < 0x80))
        .add("isspace", consistsOf(PythonStrings::isSpace))
        .add("isalpha", consistsOf(Character::isLetter))
        .add("isalnum", consistsOf(c -> Character.isLetter(c) || isNumeric(c)))
        .add("isdecimal", consistsOf(Character::isDigit))
        .add("isdigit", refusing(UNKNOWN_AS_DIGIT, "isdigit", consistsOf(Character::isDigit)))
        .add(
            "isnumeric",
            refusing(UNKNOWN_AS_NUMBER, "isnumeric", consistsOf(StringCase::isNumeric)));
  }

  private static FunctionTable.Body<String> refusing(
      Pattern unknown, String name, FunctionTable.Body<String> body) {
    return (text, args) -> {
      if (unknown.matcher(text).find()) {
        throw TemplateException.unsupported("'" + name + "' on one of these characters");
      }
      return body.apply(text, args);
    };
  }

  private static String fold(String text) {
    return PythonStrings.join(
        "", text.codePoints().mapToObj(c -> lower(upper(lower(Character.toString(c))))));
  }

  static String upper(String text) {
    return text.toUpperCase(Locale.ROOT);
  }

  static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }

  /** The lower case of a Greek sigma depends on its place in the word. */
  private static String swap(String text) {
    String lowered = lower(text);
    BoundedOutput swapped = new BoundedOutput();
    int at = 0;
    for (int c : text.codePoints().toArray()) {
      String one = Character.toString(c);
      int end = at + lower(one).length();
      swapped.add(Character.isLowerCase(c) ? upper(one) : lowered.substring(at, end));
      at = end;
    }
    return swapped.toString();
  }

  private static String capitalize(String text) {
    if (text.isEmpty()) {
      return text;
    }
    String first = Character.toString(text.codePointAt(0));
    // The capital of ß is two letters, of which only the first stays one.
    String capital = upper(first);
    int next = capital.offsetByCodePoints(0, 1);
    return Character.toString(
            Character.toTitleCase((next < capital.length() ? capital : first).codePointAt(0)))
        + lower(capital.substring(next))
        + lower(text).substring(lower(first).length());
  }

  private static String title(String text) {
    return CASED_RUN.matcher(text).replaceAll(word -> capitalize(word.group()));
  }

  private static boolean isCased(int c) {
    return Character.isLowerCase(c) || Character.isUpperCase(c) || Character.isTitleCase(c);
  }

  /** Whether there are characters with a case, and all of them have this one. */
  private static boolean isAll(String text, IntPredicate hasCase) {
    return text.codePoints().anyMatch(StringCase::isCased)
        && text.codePoints().filter(StringCase::isCased).allMatch(hasCase);
  }

  private static boolean isNumeric(int c) {
    int type = Character.getType(c);
    return Character.isDigit(c)
        || type == Character.LETTER_NUMBER
        || type == Character.OTHER_NUMBER;
  }

  private static FunctionTable.Body<String> consistsOf(IntPredicate kind) {
    return (text, args) -> !text.isEmpty() && text.codePoints().allMatch(kind);
  }
}
