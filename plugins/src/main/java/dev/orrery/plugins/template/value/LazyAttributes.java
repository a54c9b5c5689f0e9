package dev.orrery.plugins.template.value;

/** An object whose attributes are worked out only when a template names them. */
public interface LazyAttributes {
  /** The attribute, or an {@link Undefined}. */
  Object get(String name);
}
