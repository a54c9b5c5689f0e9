package dev.orrery.dsl.grammar;

import dev.orrery.dsl.yaml.Yaml;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a part of a blueprint may look like. Null fits any shape that is not required. */
public sealed interface Shape {
  /** The kinds of node that it may be, as {@link Yaml#kind()} names them; none means any. */
  List<String> kinds();

  /** A value that is not looked into. */
  record Leaf(List<String> kinds) implements Shape {}

  /** What a dialect says about a place, beyond its shape. */
  interface Mark {
    /** The node as it is to be checked, such as a short form written out. */
    default Yaml adapt(Yaml node) {
      return node;
    }
  }

  record Marked(Mark mark, Shape shape) implements Shape {
    @Override
    public List<String> kinds() {
      return shape.kinds();
    }
  }

  record ListOf(Shape item) implements Shape {
    @Override
    public List<String> kinds() {
      return List.of("list");
    }
  }

  /** A dict whose keys the author chooses. */
  record Named(Shape each) implements Shape {
    @Override
    public List<String> kinds() {
      return List.of("dict");
    }
  }

  /**
   * A dict whose keys the language fixes.
   *
   * @param hasShortForm whether a string may stand in its place
   */
  record Fields(Map<String, Field> fields, boolean hasShortForm) implements Shape {
    public static final Fields NONE = new Fields(Map.of(), false);

    @Override
    public List<String> kinds() {
      return hasShortForm ? List.of("string", "dict") : List.of("dict");
    }

    public Fields required(String key, Shape shape) {
      return with(key, new Field(shape, true));
    }

    public Fields optional(String key, Shape shape) {
      return with(key, new Field(shape, false));
    }

    /** An optional key that has a mark for the version that brought it. */
    public Fields since(Mark version, String key, Shape shape) {
      return optional(key, new Marked(version, shape));
    }

    public Fields orString() {
      return new Fields(fields, true);
    }

    private Fields with(String key, Field field) {
      Map<String, Field> more = new LinkedHashMap<>(fields);
      more.put(key, field);
      return new Fields(more, hasShortForm);
    }
  }

  record Field(Shape shape, boolean required) {}
}
