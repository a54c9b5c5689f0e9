package dev.orrery.plugins.template.builtin;

import dev.orrery.plugins.template.format.PercentFormat;
import dev.orrery.plugins.template.format.PrettyPrinter;
import dev.orrery.plugins.template.format.WordWrap;
import dev.orrery.plugins.template.value.Arguments;
import dev.orrery.plugins.template.value.Arithmetic;
import dev.orrery.plugins.template.value.Callable;
import dev.orrery.plugins.template.value.Dict;
import dev.orrery.plugins.template.value.Iteration;
import dev.orrery.plugins.template.value.Markup;
import dev.orrery.plugins.template.value.None;
import dev.orrery.plugins.template.value.Numbers;
import dev.orrery.plugins.template.value.Output;
import dev.orrery.plugins.template.value.Printer;
import dev.orrery.plugins.template.value.Sequence.Tuple;
import dev.orrery.plugins.template.value.TemplateException;
import dev.orrery.plugins.template.value.Texts;
import dev.orrery.plugins.template.value.Types;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** The filters that change or lay out text. */
final class TextFilters {
  private static final String IN_TITLE_WORD = "[^-({\\[<" + Texts.SPACE + "]";
  private static final Pattern TITLE_WORD =
      Pattern.compile("(%1$s)(%1$s*)".formatted(IN_TITLE_WORD));
  private static final Pattern WORD = Pattern.compile(Texts.WORD + "+");

  private TextFilters() {}

  static void addTo(Functions<Object> filters) {
    filters
        .add("string", (value, args) -> string(value))
        .add("upper", (value, args) -> callMethod(value, "upper"))
        .add("lower", (value, args) -> callMethod(value, "lower"))
        .add("capitalize", (value, args) -> callMethod(value, "capitalize"))
        .add(
            "trim chars", (value, args) -> callMethod(value, "strip", args.get("chars", None.NONE)))
        .add(
            "center width",
            (value, args) -> callMethod(value, "center", args.get("width", Numbers.of(80))))
        .add("title", (value, args) -> title(Printer.str(value)))
        .add("replace old new count", TextFilters::replace)
        .add("format *", TextFilters::format)
        .add("indent width first blank", TextFilters::indent)
        .add("truncate length killwords end leeway", TextFilters::truncate)
        .add("wordwrap width break_long_words wrapstring break_on_hyphens", TextFilters::wrap)
        .add(
            "wordcount",
            (value, args) -> Numbers.of(WORD.matcher(Printer.str(value)).results().count()))
        .add("pprint", (value, args) -> PrettyPrinter.of(value));
  }

  private static Object string(Object value) {
    return Markup.like(value, Printer.str(value));
  }

  static Object callMethod(Object value, String name, Object... arguments) {
    return Callable.from(Lookup.attribute(string(value), name)).call(Arguments.of(arguments));
  }

  /** A string as it is, or so many spaces. */
  static String indentation(Object width) {
    return Types.isText(width) ? Types.text(width) : Texts.repeat(" ", Numbers.index(width));
  }

  private static String title(String text) {
    return TITLE_WORD
        .matcher(text)
        .replaceAll(
            word ->
                Matcher.quoteReplacement(
                    StringCase.upper(word.group(1)) + StringCase.lower(word.group(2))));
  }

  private static String replace(Object value, Arguments args) {
    return Texts.replace(
        Printer.str(value),
        Printer.str(args.get("old")),
        Printer.str(args.get("new")),
        args.optional("count").map(Numbers::index).orElse(-1));
  }

  private static Object format(Object value, Arguments args) {
    if (!args.named().isEmpty() && !args.positional().isEmpty()) {
      throw new TemplateException("'format' takes positional or named arguments, but not both");
    }
    return PercentFormat.apply(
        string(value), args.named().isEmpty() ? new Tuple(args.positional()) : Dict.of(args));
  }

  private static Object indent(Object value, Arguments args) {
    String indentation = indentation(args.get("width", Numbers.of(4)));
    List<String> lines = Texts.lines(Types.text(value) + "\n", false);
    Output out = new Output().add(args.flag("first") ? indentation : "").add(lines.get(0));
    for (String line : lines.subList(1, lines.size())) {
      out.add("\n").add(args.flag("blank") || !line.isEmpty() ? indentation : "").add(line);
    }
    return Markup.like(value, out.toString());
  }

  private static Object truncate(Object value, Arguments args) {
    Object end = args.get("end", "...");
    int length = args.integer("length", 255);
    int kept = length - Iteration.length(end);
    int leeway = args.optional("leeway").map(Numbers::index).orElse(5);
    if (kept < 0 || leeway < 0) {
      throw new TemplateException("'truncate' needs room for its end, and a leeway of 0 or more");
    } else if (Iteration.length(value) - leeway <= length) {
      return value;
    }
    String start = Texts.substring(Types.text(value), 0, kept);
    String cut = args.flag("killwords") ? start : StringUtils.substringBeforeLast(start, " ");
    return Arithmetic.add(Markup.like(value, cut), end);
  }

  private static String wrap(Object value, Arguments args) {
    WordWrap wrap =
        new WordWrap(
            args.integer("width", 79),
            Types.truthy(args.get("break_long_words", true)),
            Types.truthy(args.get("break_on_hyphens", true)));
    String lineEnd = args.optional("wrapstring").map(Types::text).orElse("\n");
    return Texts.join(
        lineEnd,
        Texts.lines(Types.text(value), false).stream()
            .map(paragraph -> Texts.join(lineEnd, wrap.lines(paragraph).stream())));
  }
}
