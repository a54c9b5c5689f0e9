package dev.orrery.plugins.template.builtin;

import dev.orrery.plugins.template.format.PercentFormat;
import dev.orrery.plugins.template.format.PrettyPrinter;
import dev.orrery.plugins.template.format.WordWrap;
import dev.orrery.plugins.template.value.Arithmetic;
import dev.orrery.plugins.template.value.BoundedOutput;
import dev.orrery.plugins.template.value.CallArguments;
import dev.orrery.plugins.template.value.Iteration;
import dev.orrery.plugins.template.value.Markup;
import dev.orrery.plugins.template.value.None;
import dev.orrery.plugins.template.value.NumberValues;
import dev.orrery.plugins.template.value.PythonCallable;
import dev.orrery.plugins.template.value.PythonDict;
import dev.orrery.plugins.template.value.PythonSequence.Tuple;
import dev.orrery.plugins.template.value.PythonStrings;
import dev.orrery.plugins.template.value.PythonTypes;
import dev.orrery.plugins.template.value.TemplateException;
import dev.orrery.plugins.template.value.ValuePrinter;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** The filters that change or lay out text. */
final class TextFilters {
  private static final String IN_TITLE_WORD = "[^-({\\[<" + PythonStrings.SPACE + "]";
  private static final Pattern TITLE_WORD =
      Pattern.compile("(%1$s)(%1$s*)".formatted(IN_TITLE_WORD));
  private static final Pattern WORD = Pattern.compile(PythonStrings.WORD + "+");

  private TextFilters() {}

  static void addTo(FunctionTable<Object> filters) {
    filters
        .add("string", (value, args) -> string(value))
        .add("upper", (value, args) -> callMethod(value, "upper"))
        .add("lower", (value, args) -> callMethod(value, "lower"))
        .add("capitalize", (value, args) -> callMethod(value, "capitalize"))
        .add(
            "trim chars", (value, args) -> callMethod(value, "strip", args.get("chars", None.NONE)))
        .add(
            "center width",
            (value, args) -> callMethod(value, "center", args.get("width", NumberValues.of(80))))
        .add("title", (value, args) -> title(ValuePrinter.str(value)))
        .add("replace old new count", TextFilters::replace)
        .add("format *", TextFilters::format)
        .add("indent width first blank", TextFilters::indent)
        .add("truncate length killwords end leeway", TextFilters::truncate)
        .add("wordwrap width break_long_words wrapstring break_on_hyphens", TextFilters::wrap)
        .add(
            "wordcount",
            (value, args) ->
                NumberValues.of(WORD.matcher(ValuePrinter.str(value)).results().count()))
        .add("pprint", (value, args) -> PrettyPrinter.of(value));
  }

  private static Object string(Object value) {
    return Markup.like(value, ValuePrinter.str(value));
  }

  static Object callMethod(Object value, String name, Object... arguments) {
    return PythonCallable.from(MemberLookup.attribute(string(value), name))
        .call(CallArguments.of(arguments));
  }

  /** A string as it is, or so many spaces. */
  static String indentation(Object width) {
    return PythonTypes.isText(width)
        ? PythonTypes.text(width)
        : PythonStrings.repeat(" ", NumberValues.index(width));
  }

  private static String title(String text) {
    return TITLE_WORD
        .matcher(text)
        .replaceAll(
            word ->
                Matcher.quoteReplacement(
                    StringCase.upper(word.group(1)) + StringCase.lower(word.group(2))));
  }

  private static String replace(Object value, CallArguments args) {
    return PythonStrings.replace(
        ValuePrinter.str(value),
        ValuePrinter.str(args.get("old")),
        ValuePrinter.str(args.get("new")),
        args.optional("count").map(NumberValues::index).orElse(-1));
  }

  private static Object format(Object value, CallArguments args) {
    if (!args.named().isEmpty() && !args.positional().isEmpty()) {
      throw new TemplateException("'format' takes positional or named arguments, but not both");
    }
    return PercentFormat.apply(
        string(value), args.named().isEmpty() ? new Tuple(args.positional()) : PythonDict.of(args));
  }

  private static Object indent(Object value, CallArguments args) {
    String indentation = indentation(args.get("width", NumberValues.of(4)));
    List<String> lines = PythonStrings.lines(PythonTypes.text(value) + "\n", false);
    var out = new BoundedOutput().add(args.flag("first") ? indentation : "").add(lines.get(0));
    for (String line : lines.subList(1, lines.size())) {
      out.add("\n").add(args.flag("blank") || !line.isEmpty() ? indentation : "").add(line);
    }
    return Markup.like(value, out.toString());
  }

  private static Object truncate(Object value, CallArguments args) {
    Object end = args.get("end", "...");
    int length = args.integer("length", 255);
    int kept = length - Iteration.length(end);
    int leeway = args.optional("leeway").map(NumberValues::index).orElse(5);
    if (kept < 0 || leeway < 0) {
      throw new TemplateException("'truncate' needs room for its end, and a leeway of 0 or more");
    } else if (Iteration.length(value) - leeway <= length) {
      return value;
    }
    String start = PythonStrings.substring(PythonTypes.text(value), 0, kept);
    String cut = args.flag("killwords") ? start : StringUtils.substringBeforeLast(start, " ");
    return Arithmetic.add(Markup.like(value, cut), end);
  }

  private static String wrap(Object value, CallArguments args) {
    var wrap =
        new WordWrap(
            args.integer("width", 79),
            PythonTypes.truthy(args.get("break_long_words", true)),
            PythonTypes.truthy(args.get("break_on_hyphens", true)));
    String lineEnd = args.optional("wrapstring").map(PythonTypes::text).orElse("\n");
    return PythonStrings.join(
        lineEnd,
        PythonStrings.lines(PythonTypes.text(value), false).stream()
            .map(paragraph -> PythonStrings.join(lineEnd, wrap.lines(paragraph).stream())));
  }
}
