package dev.orrery.plugins.template.value;

/** A function, method or macro. */
public interface Callable {
  Object call(Arguments arguments);

  static Callable from(Object value) {
    if (value instanceof Callable function) {
      return function;
    }
    throw Types.expected("something to call", value);
  }
}
