package dev.orrery.dsl.cloudify;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a part of a blueprint may look like. Null fits any shape that is not required. */
sealed interface Shape {
  /** The kinds of node that it may be, as {@link Yaml#kind()} names them; none means any. */
  List<String> kinds();

  /** A value that is not looked into. */
  record Leaf(List<String> kinds) implements Shape {}

  /** The name of a primitive or a data type. */
  record TypeName() implements Shape {
    @Override
    public List<String> kinds() {
      return List.of("string");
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
    static final Fields NONE = new Fields(Map.of(), false);

    @Override
    public List<String> kinds() {
      return hasShortForm ? List.of("string", "dict") : List.of("dict");
    }

    Fields required(String key, Shape shape) {
      return with(key, new Field(shape, true, DslVersion.V1_0));
    }

    Fields optional(String key, Shape shape) {
      return since(DslVersion.V1_0, key, shape);
    }

    Fields since(DslVersion version, String key, Shape shape) {
      return with(key, new Field(shape, false, version));
    }

    Fields orString() {
      return new Fields(fields, true);
    }

    private Fields with(String key, Field field) {
      Map<String, Field> more = new LinkedHashMap<>(fields);
      more.put(key, field);
      return new Fields(more, hasShortForm);
    }
  }

  record Field(Shape shape, boolean required, DslVersion since) {}
}
