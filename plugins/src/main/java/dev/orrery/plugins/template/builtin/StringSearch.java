package dev.orrery.plugins.template.builtin;

import dev.orrery.plugins.template.value.CallArguments;
import dev.orrery.plugins.template.value.NumberValues;
import dev.orrery.plugins.template.value.PythonSequence.Items;
import dev.orrery.plugins.template.value.PythonSequence.Tuple;
import dev.orrery.plugins.template.value.PythonStrings;
import dev.orrery.plugins.template.value.PythonTypes;
import dev.orrery.plugins.template.value.Slices;
import dev.orrery.plugins.template.value.TemplateException;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.ToIntBiFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The methods of {@code str} that find a part of it, or split it there. */
final class StringSearch {
  private static final Pattern SPACES = Pattern.compile(PythonStrings.SPACE + "+");

  private StringSearch() {}

  /** The part of a text between {@code start} and {@code end}, and where it starts. */
  private record Window(int offset, String text) {
    /** Empty if it would start after its end, where not even the empty string is found. */
    static Optional<Window> of(String text, CallArguments args) {
      int length = PythonStrings.length(text);
      int start = args.optional("start").map(NumberValues::index).orElse(0);
      int from = start < 0 ? Math.max(0, start + length) : start;
      int to = args.optional("end").map(end -> Slices.position(end, length, 1)).orElse(length);
      return from > to
          ? Optional.empty()
          : Optional.of(new Window(from, PythonStrings.substring(text, from, to)));
    }
  }

  static void addTo(FunctionTable<String> methods) {
    methods
        .add("startswith part start end /", (text, args) -> hasEnd(text, args, String::startsWith))
        .add("endswith part start end /", (text, args) -> hasEnd(text, args, String::endsWith))
        .add("count part start end /", StringSearch::count)
        .add("find part start end /", (text, args) -> find(text, args, String::indexOf))
        .add("rfind part start end /", (text, args) -> find(text, args, String::lastIndexOf))
        .add("index part start end /", (text, args) -> found(find(text, args, String::indexOf)))
        .add(
            "rindex part start end /", (text, args) -> found(find(text, args, String::lastIndexOf)))
        .add("partition sep /", (text, args) -> partition(text, separator(args.get("sep")), false))
        .add("rpartition sep /", (text, args) -> partition(text, separator(args.get("sep")), true))
        .add("split sep maxsplit", (text, args) -> Items.copyOf(split(text, args, part -> part)))
        .add("rsplit sep maxsplit", StringSearch::splitFromEnd)
        .add(
            "splitlines keepends",
            (text, args) -> Items.copyOf(PythonStrings.lines(text, args.flag("keepends"))));
  }

  private static boolean hasEnd(String text, CallArguments args, BiPredicate<String, String> test) {
    Object given = args.get("part");
    Optional<Window> window = Window.of(text, args);
    return (given instanceof Tuple tuple ? tuple.items() : List.of(given))
        .stream()
            .map(PythonTypes::text)
            .anyMatch(part -> window.isPresent() && test.test(window.get().text(), part));
  }

  private static BigInteger count(String text, CallArguments args) {
    String part = args.text("part");
    Optional<String> within = Window.of(text, args).map(Window::text);
    return part.isEmpty()
        ? NumberValues.of(within.map(it -> PythonStrings.length(it) + 1).orElse(0))
        : NumberValues.of(StringUtils.countMatches(within.orElse(""), part));
  }

  private static BigInteger find(
      String text, CallArguments args, ToIntBiFunction<String, String> search) {
    String part = args.text("part");
    Optional<Window> window = Window.of(text, args);
    int at = window.map(within -> search.applyAsInt(within.text(), part)).orElse(-1);
    return NumberValues.of(
        at < 0 ? at : window.get().offset() + window.get().text().codePointCount(0, at));
  }

  private static BigInteger found(BigInteger position) {
    if (position.signum() < 0) {
      throw new TemplateException("the string has no such part");
    }
    return position;
  }

  private static String separator(Object given) {
    if (PythonTypes.text(given).isEmpty()) {
      throw new TemplateException("the separator cannot be empty");
    }
    return PythonTypes.text(given);
  }

  private static Tuple partition(String text, String separator, boolean last) {
    int at = last ? text.lastIndexOf(separator) : text.indexOf(separator);
    if (at < 0) {
      return last ? Tuple.of("", "", text) : Tuple.of(text, "", "");
    }
    return Tuple.of(text.substring(0, at), separator, text.substring(at + separator.length()));
  }

  private static Items splitFromEnd(String text, CallArguments args) {
    Items parts = Items.copyOf(split(text, args, StringUtils::reverse));
    Collections.reverse(parts.items());
    return parts;
  }

  /**
   * @param turn reverses every string for a split from the end
   */
  private static List<String> split(String text, CallArguments args, UnaryOperator<String> turn) {
    int splits = args.integer("maxsplit", -1);
    int limit = splits < 0 ? -1 : splits + 1;
    String turned = turn.apply(text);
    Optional<String> separator = args.optional("sep").map(StringSearch::separator).map(turn);
    Stream<String> parts =
        separator.isPresent()
            ? Stream.of(Pattern.compile(separator.get(), Pattern.LITERAL).split(turned, limit))
            : Stream.of(
                    SPACES.split(PythonStrings.stripStart(turned, PythonStrings::isSpace), limit))
                .filter(part -> !part.isEmpty());
    return parts.map(turn).toList();
  }
}
