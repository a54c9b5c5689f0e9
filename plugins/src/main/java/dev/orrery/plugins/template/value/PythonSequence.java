package dev.orrery.plugins.template.value;

import java.math.BigInteger;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;

/** A list, tuple or range. */
public sealed interface PythonSequence {
  List<Object> items();

  /** A list, which a template may change. */
  record Items(List<Object> items) implements PythonSequence {
    public static Items copyOf(Collection<?> items) {
      ValueLimits.items(items.size());
      return new Items(new ArrayList<>(items));
    }
  }

  /** A tuple. Its first items are also attributes, if it has names for them. */
  record Tuple(List<Object> items, List<String> names) implements PythonSequence {
    public Tuple(List<Object> items) {
      this(items, List.of());
    }

    public static Tuple of(Object... items) {
      return new Tuple(List.of(items));
    }
  }

  /** The integers from {@code start} up to, but without, {@code stop}. */
  record Range(long start, long stop, long step) implements PythonSequence {
    @Override
    public List<Object> items() {
      int size = ValueLimits.items(-Math.floorDiv(Math.subtractExact(start, stop), step));
      return new AbstractList<>() {
        @Override
        public Object get(int index) {
          return BigInteger.valueOf(start + step * Objects.checkIndex(index, size));
        }

        @Override
        public int size() {
          return size;
        }
      };
    }
  }
}
