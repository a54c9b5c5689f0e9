package dev.orrery.plugins.template.builtin;

import dev.orrery.plugins.template.format.BraceFormat;
import dev.orrery.plugins.template.value.BoundedOutput;
import dev.orrery.plugins.template.value.CallArguments;
import dev.orrery.plugins.template.value.Iteration;
import dev.orrery.plugins.template.value.PythonDict;
import dev.orrery.plugins.template.value.PythonStrings;
import dev.orrery.plugins.template.value.PythonTypes;
import dev.orrery.plugins.template.value.TemplateException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.apache.commons.lang3.Strings;

/** The methods of Python's {@code str}. */
final class StringMethods {
  static final FunctionTable<String> ALL =
      new FunctionTable<String>("method")
          .add("strip chars /", (text, args) -> PythonStrings.strip(text, stripped(args)))
          .add("lstrip chars /", (text, args) -> PythonStrings.stripStart(text, stripped(args)))
          .add("rstrip chars /", (text, args) -> PythonStrings.stripEnd(text, stripped(args)))
          .add(
              "removeprefix prefix /",
              (text, args) -> Strings.CS.removeStart(text, args.text("prefix")))
          .add(
              "removesuffix suffix /",
              (text, args) -> Strings.CS.removeEnd(text, args.text("suffix")))
          .add(
              "replace old new count /",
              (text, args) ->
                  PythonStrings.replace(
                      text, args.text("old"), args.text("new"), args.integer("count", -1)))
          .add(
              "join items /",
              (text, args) ->
                  PythonStrings.join(
                      text, Iteration.stream(args.get("items")).map(PythonTypes::text)))
          .add("format *", StringMethods::format)
          .add("format_map mapping /", StringMethods::formatMap)
          .add("ljust width fill /", (text, args) -> text + padding(text, args))
          .add("rjust width fill /", (text, args) -> padding(text, args) + text)
          .add("center width fill /", StringMethods::center)
          .add("zfill width /", (text, args) -> zeroFill(text, args.integer("width")))
          .add("expandtabs tabsize", (text, args) -> expandTabs(text, args.integer("tabsize", 8)))
          .refuse("encode", "maketrans", "translate", "isidentifier", "isprintable");

  static {
    StringCase.addTo(ALL);
    StringSearch.addTo(ALL);
  }

  private StringMethods() {}

  static IntPredicate stripped(CallArguments args) {
    Optional<String> chars = args.optional("chars").map(PythonTypes::text);
    return chars.isEmpty() ? PythonStrings::isSpace : c -> chars.get().indexOf(c) >= 0;
  }

  private static String format(String text, CallArguments args) {
    return new BraceFormat(args, MemberLookup::attribute).format(text);
  }

  private static String formatMap(String text, CallArguments args) {
    Map<String, Object> named = new HashMap<>();
    PythonDict.from(args.get("mapping")).entries().stream()
        .filter(entry -> PythonTypes.isText(entry.key()))
        .forEach(entry -> named.put(PythonTypes.text(entry.key()), entry.value()));
    return format(text, new CallArguments(List.of(), named));
  }

  private static String padding(String text, CallArguments args) {
    String fill = PythonTypes.text(args.get("fill", " "));
    if (PythonStrings.length(fill) != 1) {
      throw new TemplateException("the fill must be one character");
    }
    return PythonStrings.repeat(fill, args.integer("width") - PythonStrings.length(text));
  }

  /** An odd character of padding goes to the left when the width is odd. */
  private static String center(String text, CallArguments args) {
    String padding = padding(text, args);
    int missing = PythonStrings.length(padding);
    int left = missing / 2 + (missing & args.integer("width") & 1);
    return PythonStrings.substring(padding, 0, left)
        + text
        + PythonStrings.substring(padding, left, missing);
  }

  private static String zeroFill(String text, int width) {
    int sign = text.startsWith("-") || text.startsWith("+") ? 1 : 0;
    return text.substring(0, sign)
        + PythonStrings.repeat("0", width - PythonStrings.length(text))
        + text.substring(sign);
  }

  private static String expandTabs(String text, int size) {
    BoundedOutput expanded = new BoundedOutput();
    int column = 0;
    for (int c : text.codePoints().toArray()) {
      String piece =
          c == '\t'
              ? PythonStrings.repeat(" ", size > 0 ? size - column % size : 0)
              : Character.toString(c);
      expanded.add(piece);
      column = c == '\n' || c == '\r' ? 0 : column + PythonStrings.length(piece);
    }
    return expanded.toString();
  }
}
