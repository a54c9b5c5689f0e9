package dev.orrery.plugins.template.value;

/** A function, method or macro. */
public interface PythonCallable {
  Object call(CallArguments arguments);

  static PythonCallable from(Object value) {
    if (value instanceof PythonCallable function) {
      return function;
    }
    throw PythonTypes.expected("something to call", value);
  }
}
