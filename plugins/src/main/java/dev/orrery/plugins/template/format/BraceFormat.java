package dev.orrery.plugins.template.format;

import dev.orrery.plugins.template.value.BoundedOutput;
import dev.orrery.plugins.template.value.CallArguments;
import dev.orrery.plugins.template.value.NumberValues;
import dev.orrery.plugins.template.value.PythonDict;
import dev.orrery.plugins.template.value.PythonSequence;
import dev.orrery.plugins.template.value.PythonTypes;
import dev.orrery.plugins.template.value.Slices;
import dev.orrery.plugins.template.value.TemplateException;
import dev.orrery.plugins.template.value.Undefined;
import java.math.BigInteger;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Python's {@code str.format}. */
public final class BraceFormat {
  private static final Pattern PART =
      Pattern.compile(
          "\\{\\{|}}|\\{(?<name>[^.\\[!:{}]*+)(?<path>(?:\\.[^.\\[!:{}]++|\\[[^]]++])*+)"
              + "(?:!(?<conversion>.))?(?::(?<spec>(?:[^{}]|\\{[^{}]*+})*+))?}|[{}]");
  private static final Pattern STEP = Pattern.compile("\\.([^.\\[]+)|\\[([^]]+)]");

  private final CallArguments arguments;
  private final BiFunction<Object, String, Object> attribute;
  private int counted;
  private boolean numbered;

  /**
   * @param attribute finds the {@code b} of {@code {a.b}}
   */
  public BraceFormat(CallArguments arguments, BiFunction<Object, String, Object> attribute) {
    this.arguments = arguments;
    this.attribute = attribute;
  }

  public String format(String format) {
    BoundedOutput out = new BoundedOutput();
    int copied = 0;
    for (Matcher part = PART.matcher(format); part.find(); copied = part.end()) {
      out.add(format.substring(copied, part.start()));
      if (part.group().length() == 1) {
        throw new TemplateException("the format has a single '%s'".formatted(part.group()));
      }
      out.add(part.group("name") == null ? part.group().substring(1) : field(part));
    }
    return out.add(format.substring(copied)).toString();
  }

  private String field(Matcher field) {
    Object value = argument(field.group("name"));
    for (Matcher step = STEP.matcher(field.group("path")); step.find(); ) {
      value =
          step.group(1) == null
              ? item(value, step.group(2))
              : Undefined.refuse(attribute.apply(value, step.group(1)));
    }
    if (field.group("conversion") != null) {
      value = FormatConversion.apply(field.group("conversion"), value);
    }
    return FormatSpec.format(value, format(Objects.requireNonNullElse(field.group("spec"), "")));
  }

  private Object argument(String name) {
    if (!name.isEmpty() && !StringUtils.isNumeric(name)) {
      return arguments.get(name);
    }
    numbered |= !name.isEmpty();
    int index = name.isEmpty() ? counted++ : Integer.parseInt(name);
    if (numbered && counted > 0) {
      throw new TemplateException("a format cannot have both {} and numbered fields");
    } else if (index >= arguments.positional().size()) {
      throw new TemplateException("the format has more fields than arguments");
    }
    return arguments.positional().get(index);
  }

  private static Object item(Object value, String name) {
    Object key = StringUtils.isNumeric(name) ? new BigInteger(name) : name;
    Optional<Object> found =
        value instanceof PythonSequence || PythonTypes.isText(value)
            ? Slices.item(value, NumberValues.index(key))
            : PythonDict.from(value).get(key);
    return found.orElseThrow(
        () -> new TemplateException("the format needs the item '" + name + "'"));
  }
}
