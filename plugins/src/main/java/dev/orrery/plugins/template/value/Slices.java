package dev.orrery.plugins.template.value;

import dev.orrery.plugins.template.value.PythonSequence.Range;
import java.util.ArrayList;
import java.util.Optional;
import java.util.stream.IntStream;

/** {@code value[index]} and {@code value[start:stop:step]}, on strings and sequences. */
public final class Slices {
  private Slices() {}

  /** The item at an index, which counts from the end if it is negative. */
  public static Optional<Object> item(Object value, int index) {
    int length = Iteration.length(value);
    int at = index < 0 ? index + length : index;
    if (at < 0 || at >= length) {
      return Optional.empty();
    }
    return Optional.of(
        value instanceof PythonSequence sequence
            ? sequence.items().get(at)
            : Markup.like(value, PythonStrings.substring(PythonTypes.text(value), at, at + 1)));
  }

  /** Each of {@code start}, {@code stop} and {@code step} may be {@code None}. */
  public static Object slice(Object value, Object start, Object stop, Object step) {
    if (!(value instanceof PythonSequence) && !PythonTypes.isText(value)) {
      throw PythonTypes.expected("a string or a list to slice", value);
    }
    int by = step == None.NONE ? 1 : NumberValues.index(step);
    if (by == 0) {
      throw new TemplateException("the step of a slice cannot be zero");
    }
    int length = Iteration.length(value);
    int first = by < 0 ? length - 1 : 0;
    int last = by < 0 ? -1 : length;
    int from = start == None.NONE ? first : position(start, length, by);
    int to = stop == None.NONE ? last : position(stop, length, by);
    IntStream indices = IntStream.iterate(from, i -> by < 0 ? i > to : i < to, i -> i + by);
    if (value instanceof Range range) {
      return new Range(
          range.start() + from * range.step(),
          range.start() + to * range.step(),
          by * range.step());
    } else if (value instanceof PythonSequence sequence) {
      return Arithmetic.like(
          sequence, new ArrayList<>(indices.mapToObj(sequence.items()::get).toList()));
    } else if (by == 1) {
      return Markup.like(
          value, PythonStrings.substring(PythonTypes.text(value), from, Math.max(from, to)));
    }
    int[] all = PythonTypes.text(value).codePoints().toArray();
    int[] chosen = indices.map(i -> all[i]).toArray();
    return Markup.like(value, new String(chosen, 0, chosen.length));
  }

  /** A bound of a slice, brought within a sequence of that length. */
  public static int position(Object bound, int length, int step) {
    int index = NumberValues.index(bound);
    int lowest = step < 0 ? -1 : 0;
    return index < 0 ? Math.max(index + length, lowest) : Math.min(index, length + lowest);
  }
}
