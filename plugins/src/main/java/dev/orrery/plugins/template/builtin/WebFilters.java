package dev.orrery.plugins.template.builtin;

import dev.orrery.plugins.template.format.JsonFormat;
import dev.orrery.plugins.template.value.CallArguments;
import dev.orrery.plugins.template.value.Iteration;
import dev.orrery.plugins.template.value.Markup;
import dev.orrery.plugins.template.value.None;
import dev.orrery.plugins.template.value.PythonDict;
import dev.orrery.plugins.template.value.PythonStrings;
import dev.orrery.plugins.template.value.PythonTypes;
import dev.orrery.plugins.template.value.TemplateException;
import dev.orrery.plugins.template.value.Undefined;
import dev.orrery.plugins.template.value.ValuePrinter;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The filters for HTML, URLs and JSON. */
final class WebFilters {
  private static final Pattern COMMENT = Pattern.compile("<!--.*?-->", Pattern.DOTALL);
  private static final Pattern TAG = Pattern.compile("<[^>]*>");
  private static final Pattern ENTITY = Pattern.compile("&(#x?\\w+;?|[a-zA-Z]\\w+;?)");
  private static final Map<String, String> ENTITIES =
      Map.of(
          "amp;", "&",
          "lt;", "<",
          "gt;", ">",
          "quot;", "\"",
          "#34;", "\"",
          "apos;", "'",
          "#39;", "'",
          "nbsp;", "\u00a0");

  private WebFilters() {}

  static void addTo(FunctionTable<Object> filters) {
    filters
        .add("escape", (value, args) -> Markup.escape(value))
        .alias("escape", "e")
        .add("forceescape", (value, args) -> Markup.escape(ValuePrinter.str(value)))
        .add("safe", (value, args) -> new Markup(ValuePrinter.str(value)))
        .add("striptags", (value, args) -> stripTags(ValuePrinter.str(value)))
        .add("xmlattr autospace", WebFilters::xmlAttributes)
        .add("urlencode", (value, args) -> urlEncode(value))
        .add(
            "tojson indent",
            (value, args) ->
                JsonFormat.of(value, args.optional("indent").map(TextFilters::indentation)));
  }

  private static String stripTags(String html) {
    String text = TAG.matcher(COMMENT.matcher(html).replaceAll("")).replaceAll("");
    return ENTITY
        .matcher(
            PythonStrings.strip(text, PythonStrings::isSpace)
                .replaceAll(PythonStrings.SPACE + "+", " "))
        .replaceAll(entity -> character(entity.group(1)));
  }

  private static String character(String entity) {
    String character = ENTITIES.get(entity);
    if (character == null) {
      throw TemplateException.unsupported(
          "'striptags' with an entity other than &amp; &lt; &gt; &quot; &apos; and &nbsp;");
    }
    return character;
  }

  private static String xmlAttributes(Object value, CallArguments args) {
    String attributes =
        PythonStrings.join(
            " ",
            PythonDict.from(value).entries().stream()
                .filter(
                    entry -> entry.value() != None.NONE && !(entry.value() instanceof Undefined))
                .map(WebFilters::xmlAttribute));
    boolean space = PythonTypes.truthy(args.get("autospace", true)) && !attributes.isEmpty();
    return space ? " " + attributes : attributes;
  }

  private static String xmlAttribute(PythonDict.Entry entry) {
    if (StringUtils.containsAny(PythonTypes.text(entry.key()), " \t\n\r\f\u000b/>=")) {
      throw new TemplateException("the name of an attribute cannot hold a space, '/', '>' or '='");
    }
    return Markup.escape(entry.key()).text() + "=\"" + Markup.escape(entry.value()).text() + '"';
  }

  private static String urlEncode(Object value) {
    if (PythonTypes.isText(value) || !Iteration.isIterable(value)) {
      return quote(value).replace("+", "%20").replace("%2F", "/");
    }
    Stream<?> pairs =
        value instanceof PythonDict dict
            ? dict.entries().stream().map(PythonDict.Entry::pair)
            : Iteration.stream(value);
    return PythonStrings.join(
        "&",
        pairs
            .map(pair -> Iteration.unpack(pair, 2))
            .map(pair -> quote(pair.get(0)) + "=" + quote(pair.get(1))));
  }

  private static String quote(Object value) {
    return URLEncoder.encode(ValuePrinter.str(value), StandardCharsets.UTF_8)
        .replace("*", "%2A")
        .replace("%7E", "~");
  }
}
