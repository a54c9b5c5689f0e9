package dev.orrery.api.list;

import java.util.List;
import java.util.Locale;
import java.util.function.BiPredicate;
import org.apache.commons.lang3.Strings;

/**
 * What an item of a list must meet. A field counts as text, which is empty where it has no value.
 *
 * @param field one of the list's {@link ListFields}; or a label's key
 */
public record Condition(String field, Operator operator, List<String> values) {
  /** How a field is compared. One of the values must fit, unless the name says otherwise. */
  public enum Operator {
    ANY_OF,
    NONE_OF,
    CONTAINS,
    CONTAINS_NONE,
    /** Contains, in upper or lower case. */
    SEARCH,
    STARTS_WITH,
    ENDS_WITH,
    AT_LEAST,
    AT_MOST,
    ABOVE,
    /** The deployment has the label with one of the values. */
    LABEL_ANY_OF,
    /** It has the label with a value that is none of these. */
    LABEL_OTHER_THAN,
    /** It does not have the label with any of the values. */
    LABEL_NONE_OF,
    /** It does not have the label at all. */
    LABEL_ABSENT;

    public boolean isOnLabel() {
      return name().startsWith("LABEL_");
    }
  }

  public Condition {
    field = operator.isOnLabel() ? field.toLowerCase(Locale.ROOT) : field;
    values = values.stream().distinct().toList();
  }

  public static Condition is(String field, String value) {
    return of(field, Operator.ANY_OF, value);
  }

  public static Condition of(String field, Operator operator, String value) {
    return new Condition(field, operator, List.of(value));
  }

  /** Tests an item, given the field's text, or all its values of the label. */
  public boolean accepts(List<String> found) {
    return switch (operator) {
      case ANY_OF, LABEL_ANY_OF -> anyPair(found, String::equals);
      case NONE_OF, LABEL_NONE_OF -> !anyPair(found, String::equals);
      case CONTAINS -> anyPair(found, String::contains);
      case CONTAINS_NONE -> !anyPair(found, String::contains);
      case SEARCH -> anyPair(found, Strings.CI::contains);
      case STARTS_WITH -> anyPair(found, String::startsWith);
      case ENDS_WITH -> anyPair(found, String::endsWith);
      case AT_LEAST -> anyPair(found, (text, value) -> text.compareTo(value) >= 0);
      case AT_MOST -> anyPair(found, (text, value) -> text.compareTo(value) <= 0);
      case ABOVE -> anyPair(found, (text, value) -> text.compareTo(value) > 0);
      case LABEL_OTHER_THAN -> !values.containsAll(found);
      case LABEL_ABSENT -> found.isEmpty();
    };
  }

  private boolean anyPair(List<String> found, BiPredicate<String, String> fits) {
    return found.stream().anyMatch(text -> values.stream().anyMatch(it -> fits.test(text, it)));
  }
}
