package dev.orrery.plugins.template;

/** An object whose attributes are worked out only when a template names them. */
public interface Attributes {
  Object get(String name);
}
