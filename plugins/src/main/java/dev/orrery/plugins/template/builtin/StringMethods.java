package dev.orrery.plugins.template.builtin;

import dev.orrery.plugins.template.format.BraceFormat;
import dev.orrery.plugins.template.value.Arguments;
import dev.orrery.plugins.template.value.Dict;
import dev.orrery.plugins.template.value.Iteration;
import dev.orrery.plugins.template.value.Output;
import dev.orrery.plugins.template.value.TemplateException;
import dev.orrery.plugins.template.value.Texts;
import dev.orrery.plugins.template.value.Types;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.apache.commons.lang3.Strings;

/** The methods of Python's {@code str}. */
final class StringMethods {
  static final Functions<String> ALL =
      new Functions<String>("method")
          .add("strip chars /", (text, args) -> Texts.strip(text, stripped(args)))
          .add("lstrip chars /", (text, args) -> Texts.stripStart(text, stripped(args)))
          .add("rstrip chars /", (text, args) -> Texts.stripEnd(text, stripped(args)))
          .add(
              "removeprefix prefix /",
              (text, args) -> Strings.CS.removeStart(text, args.text("prefix")))
          .add(
              "removesuffix suffix /",
              (text, args) -> Strings.CS.removeEnd(text, args.text("suffix")))
          .add(
              "replace old new count /",
              (text, args) ->
                  Texts.replace(
                      text, args.text("old"), args.text("new"), args.integer("count", -1)))
          .add(
              "join items /",
              (text, args) ->
                  Texts.join(text, Iteration.stream(args.get("items")).map(Types::text)))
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

  static IntPredicate stripped(Arguments args) {
    Optional<String> chars = args.optional("chars").map(Types::text);
    return chars.isEmpty() ? Texts::isSpace : c -> chars.get().indexOf(c) >= 0;
  }

  private static String format(String text, Arguments args) {
    return new BraceFormat(args, Lookup::attribute).format(text);
  }

  private static String formatMap(String text, Arguments args) {
    Map<String, Object> named = new HashMap<>();
    Dict.from(args.get("mapping")).entries().stream()
        .filter(entry -> Types.isText(entry.key()))
        .forEach(entry -> named.put(Types.text(entry.key()), entry.value()));
    return format(text, new Arguments(List.of(), named));
  }

  private static String padding(String text, Arguments args) {
    String fill = Types.text(args.get("fill", " "));
    if (Texts.length(fill) != 1) {
      throw new TemplateException("the fill must be one character");
    }
    return Texts.repeat(fill, args.integer("width") - Texts.length(text));
  }

  /** An odd character of padding goes to the left when the width is odd. */
  private static String center(String text, Arguments args) {
    String padding = padding(text, args);
    int missing = Texts.length(padding);
    int left = missing / 2 + (missing & args.integer("width") & 1);
    return Texts.substring(padding, 0, left) + text + Texts.substring(padding, left, missing);
  }

  private static String zeroFill(String text, int width) {
    int sign = text.startsWith("-") || text.startsWith("+") ? 1 : 0;
    return text.substring(0, sign)
        + Texts.repeat("0", width - Texts.length(text))
        + text.substring(sign);
  }

  private static String expandTabs(String text, int size) {
    Output expanded = new Output();
    int column = 0;
    for (int c : text.codePoints().toArray()) {
      String piece =
          c == '\t'
              ? Texts.repeat(" ", size > 0 ? size - column % size : 0)
              : Character.toString(c);
      expanded.add(piece);
      column = c == '\n' || c == '\r' ? 0 : column + Texts.length(piece);
    }
    return expanded.toString();
  }
}
