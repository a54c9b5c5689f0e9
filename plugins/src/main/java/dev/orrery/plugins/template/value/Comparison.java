package dev.orrery.plugins.template.value;

import dev.orrery.plugins.template.value.PythonSequence.Items;
import dev.orrery.plugins.template.value.PythonSequence.Range;
import dev.orrery.plugins.template.value.PythonSequence.Tuple;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;

/** Python's equality, order and {@code in}. */
public final class Comparison {
  /** The comparing operators, by their symbols. */
  public static final Map<String, BiPredicate<Object, Object>> OPERATORS =
      Map.of(
          "==", Comparison::equal,
          "!=", (left, right) -> !equal(left, right),
          "<", Comparison::less,
          "<=", (left, right) -> ordered("<=", left, right, sign -> sign <= 0),
          ">", (left, right) -> ordered(">", left, right, sign -> sign > 0),
          ">=", (left, right) -> ordered(">=", left, right, sign -> sign >= 0),
          "in", (item, whole) -> contains(whole, item),
          "not in", (item, whole) -> !contains(whole, item));

  private Comparison() {}

  public static boolean equal(Object left, Object right) {
    if (NumberValues.isNumber(left) && NumberValues.isNumber(right)) {
      return ordered("==", left, right, sign -> sign == 0);
    } else if (PythonTypes.isText(left) && PythonTypes.isText(right)) {
      return PythonTypes.text(left).equals(PythonTypes.text(right));
    } else if (left.getClass() != right.getClass()) {
      return false;
    } else if (left instanceof PythonSequence first && right instanceof PythonSequence second) {
      int size = first.items().size();
      return size == second.items().size() && commonStart(first.items(), second.items()) == size;
    } else if (left instanceof PythonDict first && right instanceof PythonDict second) {
      return first.entries().size() == second.entries().size()
          && first.entries().stream()
              .allMatch(e -> second.get(e.key()).filter(v -> same(v, e.value())).isPresent());
    } else if (left instanceof PythonDict.View first && right instanceof PythonDict.View second) {
      return left == right || (isSet(first) && isSet(second) && haveSameItems(left, right));
    }
    return left == right || left instanceof Undefined;
  }

  /** How a collection compares its items: each is equal to itself, even {@code nan}. */
  public static boolean same(Object left, Object right) {
    return left == right || equal(left, right);
  }

  public static boolean less(Object left, Object right) {
    return ordered("<", left, right, sign -> sign < 0);
  }

  public static int compare(Object left, Object right) {
    if (left instanceof String first && right instanceof String second) {
      return Integer.signum(compareTexts(first, second));
    } else if (left instanceof Tuple first && right instanceof Tuple second) {
      int at = commonStart(first.items(), second.items());
      return at < Math.min(first.items().size(), second.items().size())
          ? compare(first.items().get(at), second.items().get(at))
          : Integer.compare(first.items().size(), second.items().size());
    }
    return less(left, right) ? -1 : less(right, left) ? 1 : 0;
  }

  /** Sorts by a key that is worked out once for each item. Equal items keep their order. */
  public static List<Object> sorted(Object items, UnaryOperator<Object> key, boolean reverse) {
    Comparator<PythonDict.Entry> order =
        Comparator.comparing(PythonDict.Entry::key, Comparison::compare);
    return Iteration.list(items).stream()
        .map(item -> new PythonDict.Entry(key.apply(item), item))
        .sorted(reverse ? order.reversed() : order)
        .map(PythonDict.Entry::value)
        .toList();
  }

  public static boolean contains(Object whole, Object item) {
    if (PythonTypes.isText(whole)) {
      return PythonTypes.text(whole).contains(PythonTypes.text(item));
    } else if (whole instanceof PythonDict dict) {
      return dict.get(item).isPresent();
    } else if (whole instanceof PythonDict.View view && view.name().equals("keys")) {
      return contains(view.dict(), item);
    }
    for (Iterator<?> each = Iteration.iterator(whole); each.hasNext(); ) {
      if (same(each.next(), item)) {
        return true;
      }
    }
    return false;
  }

  public static boolean isHashable(Object value) {
    return value instanceof Tuple tuple
        ? tuple.items().stream().allMatch(Comparison::isHashable)
        : !(value instanceof Items
            || value instanceof PythonDict
            || (value instanceof PythonDict.View view && isSet(view)));
  }

  /** An object that Java finds equal to another value's exactly when Python does. */
  public static Object hashKey(Object value) {
    if (PythonTypes.isText(value)) {
      return PythonTypes.text(value);
    } else if (!isHashable(value)) {
      throw PythonTypes.expected("a value that can be a key", value);
    } else if (value instanceof Boolean || (value instanceof Double number && number % 1 == 0)) {
      return NumberValues.exact(value).toBigInteger();
    } else if (value instanceof PythonSequence sequence) {
      return List.of(value.getClass(), sequence.items().stream().map(Comparison::hashKey).toList());
    }
    return value instanceof Undefined ? Undefined.class : value;
  }

  private static boolean ordered(String operator, Object left, Object right, IntPredicate holds) {
    if (NumberValues.isInteger(left) && NumberValues.isInteger(right)) {
      return holds.test(NumberValues.integer(left).compareTo(NumberValues.integer(right)));
    } else if (NumberValues.isNumber(left) && NumberValues.isNumber(right)) {
      double excess = notFinite(left) - notFinite(right);
      if (excess == 0) {
        return holds.test(NumberValues.exact(left).compareTo(NumberValues.exact(right)));
      }
      return Double.isNaN(excess)
          ? notFinite(left) == notFinite(right) && holds.test(0)
          : holds.test(excess < 0 ? -1 : 1);
    } else if (PythonTypes.isText(left) && PythonTypes.isText(right)) {
      return holds.test(compareTexts(PythonTypes.text(left), PythonTypes.text(right)));
    } else if (left instanceof PythonSequence first
        && right instanceof PythonSequence second
        && !(left instanceof Range)
        && first.getClass() == second.getClass()) {
      int at = commonStart(first.items(), second.items());
      return at < Math.min(first.items().size(), second.items().size())
          ? ordered(operator, first.items().get(at), second.items().get(at), holds)
          : holds.test(first.items().size() - second.items().size());
    }
    throw Arithmetic.mismatch(operator, left, right);
  }

  /** The number if it is infinite or {@code nan}, and otherwise zero. */
  private static double notFinite(Object number) {
    return number instanceof Double real && !Double.isFinite(real) ? real : 0;
  }

  private static int compareTexts(String left, String right) {
    for (int i = 0; i < Math.min(left.length(), right.length()); i++) {
      if (left.charAt(i) != right.charAt(i)) {
        return left.codePointAt(i) - right.codePointAt(i);
      }
    }
    return left.length() - right.length();
  }

  private static int commonStart(List<Object> left, List<Object> right) {
    int at = 0;
    while (at < left.size() && at < right.size() && same(left.get(at), right.get(at))) {
      at++;
    }
    return at;
  }

  private static boolean isSet(PythonDict.View view) {
    return !view.name().equals("values");
  }

  private static boolean haveSameItems(Object left, Object right) {
    return Iteration.length(left) == Iteration.length(right)
        && Iteration.stream(left).allMatch(item -> contains(right, item));
  }
}
