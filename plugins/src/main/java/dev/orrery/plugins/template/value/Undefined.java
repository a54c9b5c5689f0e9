package dev.orrery.plugins.template.value;

/** What a missing name, attribute or item gives. It is empty and false; most uses of it fail. */
public record Undefined(String reason) {
  public static Undefined named(String name) {
    return new Undefined("'" + name + "' is undefined");
  }

  /** The value, unless it is undefined. */
  public static Object refuse(Object value) {
    if (value instanceof Undefined undefined) {
      throw new TemplateException(undefined.reason);
    }
    return value;
  }
}
