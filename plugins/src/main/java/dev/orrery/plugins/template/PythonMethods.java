package dev.orrery.plugins.template;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jinjava.javax.el.CompositeELResolver;
import jinjava.javax.el.ELContext;
import jinjava.javax.el.ELResolver;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Python's methods of strings and dicts, which Jinjava lacks or takes for Java's. */
final class PythonMethods extends CompositeELResolver {
  private static final Pattern FIELD = Pattern.compile("\\{\\{|}}|\\{([^{}]*)}");
  private static final String SPACE = " \t\n\r\f";

  PythonMethods(ELResolver others) {
    add(others);
  }

  @Override
  public @Nullable Object getValue(ELContext context, Object base, Object property) {
    String name = String.valueOf(property);
    if (base instanceof Attributes attributes) {
      context.setPropertyResolved(true);
      return attributes.get(name);
    } else if (base instanceof String text && name.matches("-?\\d{1,9}")) {
      context.setPropertyResolved(true);
      List<Object> letters = TemplateValues.items(text);
      int index = Integer.parseInt(name) + (name.startsWith("-") ? letters.size() : 0);
      return index >= 0 && index < letters.size() ? letters.get(index) : null;
    }
    return super.getValue(context, base, property);
  }

  @Override
  public @Nullable Object invoke(
      ELContext context, Object base, Object method, Class<?>[] types, Object[] given) {
    List<Object> arguments = Arrays.asList(given);
    Object result = null;
    if (base instanceof String text) {
      result = ofText(text, method.toString(), arguments);
    } else if (base instanceof Map<?, ?> map) {
      result = ofDict(map, method.toString(), arguments);
    }
    if (result == null) {
      return super.invoke(context, base, method, types, given);
    }
    context.setPropertyResolved(true);
    return result;
  }

  private static @Nullable Object ofDict(Map<?, ?> map, String method, List<Object> arguments) {
    return switch (method) {
      case "get" -> {
        Object found = map.get(arguments.get(0));
        yield found != null ? found : arguments.size() > 1 ? arguments.get(1) : None.NONE;
      }
      case "keys", "iterkeys" -> new ArrayList<>(map.keySet());
      case "values", "itervalues" -> new ArrayList<>(map.values());
      case "items", "iteritems" ->
          map.entrySet().stream()
              .map(item -> Arrays.asList(item.getKey(), item.getValue()))
              .toList();
      case "has_key" -> map.containsKey(arguments.get(0));
      default -> null;
    };
  }

  private static @Nullable Object ofText(String text, String method, List<Object> arguments) {
    Object first = arguments.isEmpty() ? None.NONE : arguments.get(0);
    String letters = first instanceof String given ? given : SPACE;
    return switch (method) {
      case "upper" -> text.toUpperCase(Locale.ROOT);
      case "lower" -> text.toLowerCase(Locale.ROOT);
      case "capitalize" -> capitalized(text);
      case "title" ->
          Pattern.compile("\\p{L}+").matcher(text).replaceAll(word -> capitalized(word.group()));
      case "strip" -> StringUtils.strip(text, letters);
      case "lstrip" -> StringUtils.stripStart(text, letters);
      case "rstrip" -> StringUtils.stripEnd(text, letters);
      case "startswith" -> anyOf(first, text::startsWith);
      case "endswith" -> anyOf(first, text::endsWith);
      case "find" -> text.indexOf(letters);
      case "count" -> text.split(Pattern.quote(letters), -1).length - 1;
      case "isdigit" -> text.matches("\\d+");
      case "zfill" -> StringUtils.leftPad(text, number(arguments, 0), '0');
      case "ljust" -> text + padding(text, arguments);
      case "rjust" -> padding(text, arguments) + text;
      case "replace" ->
          String.join(
              TemplateValues.str(arguments.get(1)), split(text, first, number(arguments, 2)));
      case "split" -> split(text, first, number(arguments, 1));
      case "rsplit" -> splitFromEnd(text, first, number(arguments, 1));
      case "splitlines" -> text.lines().toList();
      case "join" ->
          TemplateValues.items(first).stream().map(TemplateValues::str).collect(joining(text));
      case "format" -> format(text, arguments);
      default -> null;
    };
  }

  private static int number(List<Object> arguments, int index) {
    return index < arguments.size() ? ((Number) arguments.get(index)).intValue() : -1;
  }

  private static String capitalized(String text) {
    int head = Math.min(1, text.length());
    return text.substring(0, head).toUpperCase(Locale.ROOT)
        + text.substring(head).toLowerCase(Locale.ROOT);
  }

  private static boolean anyOf(Object choices, Predicate<String> test) {
    return choices instanceof String one
        ? test.test(one)
        : TemplateValues.items(choices).stream().map(TemplateValues::str).anyMatch(test);
  }

  private static String padding(String text, List<Object> arguments) {
    String fill = arguments.size() > 1 ? TemplateValues.str(arguments.get(1)) : " ";
    return fill.repeat(Math.max(0, number(arguments, 0) - text.length()));
  }

  private static List<String> split(String text, Object separator, int most) {
    int parts = most < 0 ? -1 : most + 1;
    return separator instanceof String literal
        ? List.of(text.split(Pattern.quote(literal), parts))
        : Arrays.stream(text.stripLeading().split("\\s+", parts))
            .filter(part -> !part.isEmpty())
            .toList();
  }

  private static List<String> splitFromEnd(String text, Object separator, int most) {
    Object mirrored =
        separator instanceof String literal ? StringUtils.reverse(literal) : separator;
    List<String> parts = new ArrayList<>(split(StringUtils.reverse(text), mirrored, most));
    parts.replaceAll(StringUtils::reverse);
    Collections.reverse(parts);
    return parts;
  }

  private static String format(String text, List<Object> arguments) {
    Matcher field = FIELD.matcher(text);
    StringBuilder out = new StringBuilder();
    int next = 0;
    while (field.find()) {
      String name = field.group(1);
      if (name != null && !name.matches("\\d*")) {
        throw new IllegalStateException("str.format takes only {} and {0}, not " + field.group());
      }
      String filled =
          name == null
              ? field.group().substring(1)
              : TemplateValues.str(arguments.get(name.isEmpty() ? next++ : Integer.parseInt(name)));
      field.appendReplacement(out, Matcher.quoteReplacement(filled));
    }
    return field.appendTail(out).toString();
  }
}
