package dev.orrery.app.cli.session;

import dev.orrery.api.Label;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Labels as they are typed: {@code KEY:VALUE,KEY:VALUE}, with a backslash before a value's comma.
 */
public final class LabelText {
  private static final Pattern COMMA = Pattern.compile("(?<!\\\\),");

  private LabelText() {}

  /** A key, or one of its values. */
  public record Item(String key, Optional<String> value) {
    public boolean matches(Label label) {
      return label.key().equalsIgnoreCase(key) && value.map(label.value()::equals).orElse(true);
    }

    @Override
    public String toString() {
      return key + value.map(text -> ":" + text).orElse("");
    }
  }

  public static List<Item> items(List<String> typed) {
    return typed.stream()
        .flatMap(COMMA::splitAsStream)
        .filter(each -> !each.isBlank())
        .map(each -> each.replace("\\,", ",").replace("\\:", ":").split(":", 2))
        .map(
            parts ->
                new Item(
                    parts[0].strip(),
                    parts.length == 1 ? Optional.empty() : Optional.of(parts[1].strip())))
        .toList();
  }

  public static List<Label> labels(List<String> typed) {
    return items(typed).stream().map(LabelText::label).toList();
  }

  private static Label label(Item item) {
    return new Label(
        item.key(),
        item.value()
            .orElseThrow(
                () ->
                    CommandFailure.usage("a label is KEY:VALUE, and '%s' is not".formatted(item))));
  }
}
