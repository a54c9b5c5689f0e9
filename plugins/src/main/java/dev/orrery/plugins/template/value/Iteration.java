package dev.orrery.plugins.template.value;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Going through the items of a value, as Python does. */
public final class Iteration {
  private Iteration() {}

  /** The variable {@code loop}, which has a length but gives no items. */
  public interface Progress {
    int length();
  }

  public static boolean hasLength(Object value) {
    return PythonTypes.isText(value)
        || value instanceof PythonSequence
        || value instanceof PythonDict
        || value instanceof PythonDict.View
        || value instanceof Undefined;
  }

  public static boolean isIterable(Object value) {
    return hasLength(value) || value instanceof Generator || value instanceof Progress;
  }

  public static int length(Object value) {
    if (PythonTypes.isText(value)) {
      return PythonStrings.length(PythonTypes.text(value));
    } else if (value instanceof PythonSequence sequence) {
      return sequence.items().size();
    } else if (value instanceof PythonDict dict) {
      return dict.entries().size();
    } else if (value instanceof PythonDict.View view) {
      return length(view.dict());
    } else if (value instanceof Undefined) {
      return 0;
    } else if (value instanceof Progress loop) {
      return loop.length();
    }
    throw PythonTypes.expected("something with a length", value);
  }

  /** Reads no item before it is asked for. */
  public static Stream<Object> stream(Object value) {
    return StreamSupport.stream(
        Spliterators.<Object>spliteratorUnknownSize(iterator(value), Spliterator.ORDERED), false);
  }

  /** The items, in a new list. */
  public static List<Object> list(Object value) {
    List<Object> items = new ArrayList<>();
    for (Iterator<?> each = iterator(value); each.hasNext(); ) {
      items.add(each.next());
      ValueLimits.items(items.size());
    }
    return items;
  }

  /** The items, of which there must be so many. */
  public static List<Object> unpack(Object value, int count) {
    List<Object> items = list(value);
    if (items.size() != count) {
      throw new TemplateException(
          "expected %d values to unpack, but found %d".formatted(count, items.size()));
    }
    return items;
  }

  public static Iterator<?> iterator(Object value) {
    if (value instanceof PythonSequence sequence) {
      return byIndex(sequence.items());
    } else if (value instanceof PythonDict dict) {
      return parts(dict, PythonDict.Entry::key);
    } else if (value instanceof PythonDict.View view) {
      return parts(view.dict(), view.part());
    } else if (value instanceof Generator generator) {
      return generator.iterator();
    } else if (value instanceof Undefined) {
      return Collections.emptyIterator();
    } else if (PythonTypes.isText(value)) {
      return PythonTypes.text(value).codePoints().mapToObj(Character::toString).iterator();
    }
    throw PythonTypes.expected("something to loop over", value);
  }

  /** A list may change while a loop goes through it. */
  private static Iterator<Object> byIndex(List<Object> items) {
    return new Iterator<>() {
      private int index;

      @Override
      public boolean hasNext() {
        return index < items.size();
      }

      @Override
      public Object next() {
        return items.get(index++);
      }
    };
  }

  private static Iterator<Object> parts(PythonDict dict, Function<PythonDict.Entry, Object> part) {
    int size = dict.entries().size();
    Iterator<PythonDict.Entry> entries = dict.entries().iterator();
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        if (dict.entries().size() != size) {
          throw new TemplateException("a dict changed its size during a loop over it");
        }
        return entries.hasNext();
      }

      @Override
      public Object next() {
        return part.apply(entries.next());
      }
    };
  }
}
